import {
  addWhileDown,
  deployment,
  eventually,
  limitedToken,
  pod,
  borrowControlPlane,
  startFaultProxy,
  startPostgres,
  startTaintdeck,
} from '@taintdeck/lab';
import { join, mint, outcomeOf } from '@taintdeck/lab/people.test-kit';
import { addPool, codesOf, inSeconds, nodePath, plansOn, tainting, taintsOn } from '../plans.test-kit';

let plane;
let postgres;
let server;
const plans = plansOn(() => server);
const effects = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];

let tokens = 0;
const holding = (...grants) => mint(server, `token-${++tokens}`, grants);
const editor = (scopes = {}) => holding({ role: 'editor', ...scopes });

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane({ controllers: false }), startPostgres()]);
  server = await startTaintdeck({
    databaseUrl: await postgres.createDatabase(),
    kubeconfigs: [plane.kubeconfigPath],
  });
  await server.untilLive('lab');
});

afterAll(async () => {
  await server?.stop();
  await Promise.all([plane?.stop(), postgres?.dispose()]);
});

describe('grants', () => {
  const ours = { nodeSelector: 'pool=ml', taintKeys: ['ml/*'] };
  const toleration = (edit, namespace = 'ml') => ({
    reason: 'Tolerate',
    tolerations: [{ clusters: ['lab'], kind: 'Deployment', namespace, name: 'trainer', ...edit }],
  });
  const add = [{ key: 'ml/a', operator: 'Exists', effect: 'NoSchedule' }];

  beforeAll(async () => {
    await addPool(plane, 'ml', 1, ['ml/old:NoSchedule', 'ml/old:NoExecute']);
    await addPool(plane, 'web');
    await plane.create(
      deployment('trainer', { namespace: 'ml', tolerations: [{ key: 'theirs', operator: 'Exists' }] }),
    );
  });

  it.each([
    ['201', ours, tainting('ml', 'ml/a:NoSchedule')],
    ['403 grant_lacks_node', ours, tainting('web', 'ml/a:NoSchedule')],
    ['403 grant_lacks_key', ours, tainting('ml', ['ml/a:NoSchedule', 'b:NoSchedule'])],
    ['403 grant_lacks_key', ours, tainting('ml', [], {}, { cordon: true })],
    ['403 grant_lacks_effect', ours, tainting('ml', 'ml/a:NoExecute')],
    ['400 node_has_taint', ours, tainting('ml', 'ml/old=other:NoSchedule')],
    ['403 grant_lacks_effect', ours, tainting('ml', 'ml/old=other:NoExecute')],
    ['403 grant_lacks_effect', ours, tainting('ml', 'ml/old-')],
    ['201', ours, tainting('ml', 'ml/old:NoSchedule-')],
    ['403 grant_lacks_effect', ours, tainting('ml', 'ml/a:NoSchedule', { strategy: 'drain' })],
    ['403 grant_lacks_namespace', ours, toleration({ add })],
    ['403 grant_lacks_node', { namespaces: ['ml'] }, tainting('ml', 'ml/a:NoSchedule')],
    ['201', { namespaces: ['ml'], taintKeys: ['ml/*'] }, toleration({ add })],
    ['403 grant_lacks_key', { namespaces: ['ml'], taintKeys: ['ml/*'] }, toleration({ set: add })],
    [
      '403 grant_lacks_every_effect',
      { namespaces: ['ml'] },
      toleration({ add: [{ key: 'a', operator: 'Exists' }] }),
    ],
    ['403 grant_lacks_namespace', { namespaces: ['ml'] }, toleration({ add }, 'hidden')],
    ['404 cluster_not_found', { clusters: ['prod-*'] }, tainting('ml', 'ml/a:NoSchedule')],
    ['403 role_required', { role: 'approver' }, tainting('ml', 'ml/a:NoSchedule')],
  ])('case %#: %s for %j', async (outcome, scopes, input) => {
    expect(outcomeOf(await plans.ask(input, await editor(scopes)))).toBe(outcome);
  });

  it('name the node that they do not cover, and the selector that it misses', async () => {
    const team = await editor(ours);
    expect((await plans.ask(tainting('web', 'ml/a:NoSchedule'), team)).text).toContain(
      'No editor grant in lab covers the taints of the node web-1. The grants there cover only nodes that match pool=ml.',
    );
    expect((await plans.ask(tainting('ml', 'b:NoSchedule'), team)).text).toContain(
      'to the node ml-1 covers the key b in lab. They cover only ml/*.',
    );
  });

  it('are checked again on current labels, for whoever applies or reverts', async () => {
    const [name] = await addPool(plane, 'lent');
    const team = await editor({ nodeSelector: 'pool=lent' });
    const moveTo = (pool) => plane.patch(nodePath(name), { metadata: { labels: { pool } } });
    const { id } = await plans.create(tainting('lent', 'a:NoSchedule'), team);
    expect(outcomeOf(await plans.act(id, 'apply', undefined, await editor(ours)))).toBe(
      '403 grant_lacks_node',
    );

    await moveTo('other');
    expect(outcomeOf(await plans.act(id, 'apply', undefined, team))).toBe('403 grant_lacks_node');
    await moveTo('lent');
    expect((await plans.apply(id, team)).status).toBe('applied');
    const revert = await plans.do(id, 'revert', undefined, team);
    await moveTo('other');
    expect(outcomeOf(await plans.act(id, 'revert', undefined, team))).toBe('403 grant_lacks_node');
    expect(outcomeOf(await plans.act(revert.id, 'apply', undefined, team))).toBe('403 grant_lacks_node');
    expect(await taintsOn(plane, name)).toEqual(['a:NoSchedule']);
  });

  it('hide the plans of other clusters and namespaces', async () => {
    const { id } = await plans.create(toleration({ add }));
    for (const scopes of [{ clusters: ['prod-*'] }, { namespaces: ['shop'] }]) {
      const outsider = await editor(scopes);
      expect(outcomeOf(await server.request('GET', `/plans/${id}`, undefined, outsider))).toBe(
        '404 plan_not_found',
      );
      expect(outcomeOf(await plans.act(id, 'cancel', undefined, outsider))).toBe('404 plan_not_found');
      expect((await server.request('GET', '/plans', undefined, outsider)).text).not.toContain(id);
    }
  });

  it('count the harm in hidden namespaces, and name none of it', async () => {
    const [nodeName] = await addPool(plane, 'mixed');
    const team = await editor({ nodeSelector: 'pool=mixed', namespaces: ['ml'], effects });
    const tolerations = [{ key: 'a', operator: 'Exists', effect: 'NoSchedule' }];
    await plane.create(pod('own', { namespace: 'ml', nodeName }));
    await plane.create(pod('secret-1', { namespace: 'secret', nodeName, tolerations }));

    const made = await plans.ask(tainting('mixed', 'a:NoExecute'), team);
    expect(made.body.impact).toMatchObject({
      counts: { evictions: 2 },
      hidden: { evictions: 1 },
      evictions: [{ pod: 'own' }],
    });
    const drain = await plans.ask(tainting('mixed', 'a:NoExecute', { strategy: 'drain' }), team);
    expect(codesOf(drain.body.blockers)).toEqual(['drain_fence_passed_hidden']);
    const blocked = await plans.act(drain.body.id, 'apply', undefined, team);
    expect(outcomeOf(blocked)).toBe('409 plan_blocked');

    await plane.create(pod('secret-2', { namespace: 'secret', nodeName }));
    const stale = await plans.act(made.body.id, 'apply', undefined, team);
    expect(stale.body).toMatchObject({ code: 'plan_stale', details: { difference: [{ evicted: [] }] } });
    expect(stale.body.details.difference[0].hidden).toBeGreaterThan(0);
    const later = JSON.stringify(await plans.get(made.body.id, team));
    expect([made.text, drain.text, blocked.text, stale.text, later].join()).not.toContain('secret');
  });
});

describe('approvals', () => {
  let ana;
  let ben;
  const rule = (fields) => server.call('POST', '/approval-rules', { name: 'Rule', ...fields });
  const needsApproval = async (input) => (await plans.create(input, ana)).status === 'awaiting_approval';

  beforeAll(async () => {
    ana = await join(server, 'ana', [{ role: 'editor', effects }, { role: 'approver' }]);
    ben = await join(server, 'ben', [{ role: 'approver' }]);
  });

  afterEach(async () => {
    const { items } = await server.call('GET', '/approval-rules');
    for (const { id } of items) await server.call('DELETE', `/approval-rules/${id}`);
  });

  it('are needed where a rule’s every condition is met', async () => {
    await addPool(plane, 'two', 2);
    await addPool(plane, 'one');
    expect(await needsApproval(tainting('two', 'a:NoExecute'))).toBe(false);
    await rule({ clusters: ['l*'], effects: ['NoExecute'], nodesOver: 1 });
    await rule({ name: 'Production', clusters: ['prod-*'] });
    expect(await needsApproval(tainting('two', 'a:NoExecute'))).toBe(true);
    expect(await needsApproval(tainting('two', 'a:NoSchedule'))).toBe(false);
    expect(await needsApproval(tainting('one', 'a:NoExecute'))).toBe(false);
  });

  it('come from a second person, never from the author or their token, and go into history', async () => {
    const [name] = await addPool(plane, 'guarded');
    const early = await plans.create(tainting('guarded', 'early:NoSchedule'), ana);
    await rule({});
    expect(outcomeOf(await plans.act(early.id, 'apply', undefined, ana))).toBe('409 approval_required');
    await plans.do(early.id, 'reject', undefined, ben);
    expect(outcomeOf(await plans.act(early.id, 'apply', undefined, ana))).toBe('409 plan_action_closed');

    const token = await mint(server, 'anas', [{ role: 'editor' }, { role: 'approver' }], ana);
    const { id } = await plans.create(tainting('guarded', 'a:NoSchedule'), ana);
    const byToken = await plans.create(tainting('guarded', 'b:NoSchedule'), token);
    const approve = async (planId, who) => outcomeOf(await plans.act(planId, 'approve', undefined, who));
    expect([await approve(id, ana), await approve(id, token), await approve(byToken.id, ana)]).toEqual(
      Array(3).fill('403 approval_of_own_plan'),
    );
    expect(await approve(id, await holding({ role: 'approver', taintKeys: ['b'] }))).toBe(
      '403 grant_lacks_key',
    );
    expect(outcomeOf(await plans.act(id, 'apply'))).toBe('409 approval_required');
    const inbox = async (who) =>
      (await server.call('GET', '/plans?awaitingMyApproval=true', undefined, who)).items.map(
        (plan) => plan.id,
      );
    expect(await inbox(ben)).toContain(id);
    expect(await inbox(ana)).toEqual([]);

    expect(await approve(id, ben)).toBe('200');
    expect((await plans.apply(id, ana)).status).toBe('applied');
    expect(await plans.changesOf(name)).toMatchObject([{ actor: { name: 'ana' }, approver: 'ben' }]);
  });

  it('cover the impact and the version that were shown, and no more', async () => {
    const [nodeName] = await addPool(plane, 'busy');
    const addWorker = () => plane.create({ ...pod('', { nodeName }), metadata: { generateName: 'worker-' } });
    await Promise.all(Array.from({ length: 10 }, addWorker));
    await rule({ evictionsOver: 5 });
    const expiry = () => ({ expiresAt: inSeconds(3600) });
    const { id, updatedAt } = await plans.create(tainting('busy', 'a:NoExecute', expiry()), ana);
    const moved = await plans.do(id, 'extend', { ...expiry(), updatedAt }, ana);
    expect(outcomeOf(await plans.act(id, 'extend', { ...expiry(), updatedAt }, ana))).toBe(
      '409 plan_changed_meanwhile',
    );
    expect(outcomeOf(await plans.act(id, 'approve', { updatedAt }, ben))).toBe('409 plan_changed_meanwhile');
    await plans.do(id, 'approve', { updatedAt: moved.updatedAt }, ben);
    expect(outcomeOf(await plans.act(id, 'extend', expiry(), ana))).toBe('403 expiry_needs_approver');
    await addWorker();

    expect(outcomeOf(await plans.act(id, 'apply', undefined, ana))).toBe('409 plan_stale');
    const fresh = await plans.do(id, 'refresh', undefined, ana);
    expect(fresh).toMatchObject({
      status: 'awaiting_approval',
      approval: null,
      impact: { counts: { evictions: 11 } },
    });
    await plans.do(fresh.id, 'approve', undefined, ben);
    expect((await plans.apply(fresh.id, ana)).status).toBe('applied');
  });

  it.each(['edit', 'revert'])('never come from anybody who wrote or refreshed the %s', async (origin) => {
    await addPool(plane, origin);
    const [cho, dee] = await Promise.all(
      ['cho', 'dee'].map((name) =>
        join(server, `${name}-${origin}`, [{ role: 'editor' }, { role: 'approver' }]),
      ),
    );
    const input = tainting(origin, 'a:NoSchedule');
    const source = origin === 'revert' && (await plans.run(input));
    await rule({});
    let { id } = await (source ? plans.do(source.id, 'revert', undefined, ana) : plans.create(input, ana));
    for (const who of [await mint(server, `chos-${origin}`, [{ role: 'editor' }], cho), dee])
      ({ id } = await plans.do(id, 'refresh', undefined, who));

    const outcomes = [];
    for (const who of [ana, cho, dee, ben])
      outcomes.push(outcomeOf(await plans.act(id, 'approve', undefined, who)));
    expect(outcomes).toEqual([...Array(3).fill('403 approval_of_own_plan'), '200']);
  });

  it('can be waived by an admin with a reason, which is logged', async () => {
    const [name] = await addPool(plane, 'urgent');
    await rule({});
    const { id } = await plans.create(tainting('urgent', 'a:NoSchedule'));
    const reason = 'The rack is on fire';
    expect((await plans.act(id, 'break-glass', { reason }, ben)).status).toBe(403);
    expect((await plans.act(id, 'break-glass', {})).status).toBe(400);
    await plans.do(id, 'break-glass', { reason });
    await plans.apply(id);

    expect(await plans.changesOf(name)).toMatchObject([{ approver: 'admin-token (break glass)' }]);
    expect((await server.call('GET', '/access-log')).items).toContainEqual(
      expect.objectContaining({ action: 'plan.break-glass', target: id }),
    );
    expect(server.output()).toContain(reason);
  });

  const loggedOn = async (id, action) =>
    (await server.call('GET', `/access-log?action=plan.${action}`)).items.filter(
      ({ target }) => target === id,
    );

  it('are no longer awaited once their rules are deleted or narrowed, which is logged', async () => {
    await addPool(plane, 'freed');
    const [first, second] = [await rule({}), await rule({ name: 'Second' })];
    const { id } = await plans.create(tainting('freed', 'a:NoSchedule'), ana);
    await server.call('DELETE', `/approval-rules/${first.id}`);
    expect(await plans.get(id)).toMatchObject({
      status: 'awaiting_approval',
      approvalReasons: [{ params: { name: 'Second' } }],
    });
    await server.call('PUT', `/approval-rules/${second.id}`, { name: 'Second', nodesOver: 5 });
    expect(await plans.get(id)).toMatchObject({ status: 'planned', approval: null, approvalReasons: [] });
    expect(await loggedOn(id, 'approval-no-longer-needed')).toMatchObject([
      { details: { rules: ['Second'] } },
    ]);
    await rule({});
    expect(outcomeOf(await plans.act(id, 'apply', undefined, ana))).toBe('409 approval_required');
  });

  it('have a name each', async () => {
    const { id } = await rule({ name: 'Other' });
    await rule({});
    const replies = [
      await server.request('POST', '/approval-rules', { name: ' Rule ' }),
      await server.request('PUT', `/approval-rules/${id}`, { name: 'Rule' }),
      await server.request('PUT', `/approval-rules/${id}`, { name: 'Other', nodesOver: 1 }),
    ];
    expect(replies.map(outcomeOf)).toEqual(['409 approval_rule_exists', '409 approval_rule_exists', '200']);
  });

  it('leave the inbox when the plan has expired, as lists by state show', async () => {
    await addPool(plane, 'missed');
    const undone = await plans.run(tainting('missed', 'b:NoSchedule'));
    const revert = await plans.revert(undone.id);
    await rule({});
    const { id } = await plans.create(
      tainting('missed', 'a:NoSchedule', { expiresAt: inSeconds(3600) }),
      ana,
    );
    const listed = async (query) =>
      (await server.call('GET', `/plans?${query}`, undefined, ben)).items.map((plan) => plan.id);
    expect(await listed('awaitingMyApproval=true')).toContain(id);
    await eventually(() => plans.do(id, 'extend', { expiresAt: inSeconds(1) }, ana));
    await plans.until(id, { status: 'awaiting_approval', state: 'expired' });
    expect(await listed('awaitingMyApproval=true')).not.toContain(id);
    expect(await listed('state=expired')).toEqual([id]);
    expect(await listed('state=reverted')).toContain(undone.id);
    expect(await listed('state=applied')).not.toContain(undone.id);
    expect(await listed('status=applied')).toContain(undone.id);
    expect(await server.call('GET', `/plans/${undone.id}/summary`)).toMatchObject({
      revertedBy: { planId: revert.id, origin: 'revert' },
    });
  });

  it('are not asked for a plan that is blocked, and so can never be applied', async () => {
    const [nodeName] = await addPool(plane, 'barred');
    const tolerations = [{ key: 'a', operator: 'Exists', effect: 'NoSchedule' }];
    await plane.create(pod('passer', { nodeName, tolerations }));
    await rule({});
    const blocked = await plans.create(tainting('barred', 'a:NoExecute', { strategy: 'drain' }), ana);
    const open = await plans.create(tainting('barred', 'b:NoSchedule'), ana);
    expect(blocked).toMatchObject({ status: 'awaiting_approval', state: 'blocked' });
    const { items } = await server.call('GET', '/plans?awaitingMyApproval=true', undefined, ben);
    expect(items.map(({ id }) => id).filter((id) => [blocked.id, open.id].includes(id))).toEqual([open.id]);
  });

  it('follow a cluster’s labels, as grants do, and a change of those is logged as one of rights', async () => {
    await addPool(plane, 'labelled');
    const label = (labels) => server.call('PATCH', '/clusters/lab', { labels });
    const clusterSelector = 'env=prod';
    const sre = await join(server, 'sre', [{ role: 'editor', clusterSelector }]);
    await rule({ name: 'Production', clusterSelector });
    const input = tainting('labelled', 'a:NoSchedule');
    const early = await plans.create(input, ana);
    expect(early.status).toBe('planned');
    expect((await server.call('GET', '/clusters', undefined, sre)).items).toEqual([]);

    await label({ env: 'prod' });
    await plans.act(early.id, 'apply', undefined, ana);
    expect((await server.call('GET', `/plans/${early.id}`)).status).toBe('awaiting_approval');
    const pipeline = await mint(server, 'of-sre', [{ role: 'editor', clusters: ['lab'] }], sre);
    const { id, status } = await plans.create(input, pipeline);
    expect(status).toBe('awaiting_approval');
    const poolRule = { name: 'prod-only', selector: 'pool=labelled', never: 'b:NoSchedule' };
    expect(outcomeOf(await server.request('POST', '/pool-rules', poolRule, sre))).toBe('403 rule_forbidden');
    await server.call('POST', '/pool-rules', { ...poolRule, clusterSelector }, sre);
    await server.call('DELETE', '/pool-rules/prod-only');

    await label({ env: 'prod' });
    await label({});
    for (const who of [sre, pipeline])
      expect((await server.request('GET', `/plans/${id}`, undefined, who)).status).toBe(404);
    const moved = { grants: [{ type: 'user', name: 'sre', role: 'editor' }], approvalRules: ['Production'] };
    const nothing = { grants: [], approvalRules: [] };
    const { items } = await server.call('GET', '/access-log?action=cluster.relabelled');
    expect(items.map(({ details }) => details)).toEqual([
      { before: { env: 'prod' }, after: {}, gained: nothing, lost: moved },
      { before: {}, after: { env: 'prod' }, gained: moved, lost: nothing },
    ]);
    const auditor = await holding({ role: 'auditor', clusters: ['lab'] });
    const scoped = await server.call('GET', '/access-log?action=cluster.relabelled', undefined, auditor);
    expect(scoped.items.map(({ details }) => details)).toEqual([null, null]);
  });

  it.each([
    ['another rule', ['env=staging', 'env=prod']],
    ['the same rule', ['env']],
  ])('lapse when new labels put the cluster under %s and beyond their approver', async (name, selectors) => {
    const pool = name.replaceAll(' ', '-');
    await addPool(plane, pool);
    const label = (labels) => server.call('PATCH', '/clusters/lab', { labels });
    await label({ env: 'staging' });
    for (const clusterSelector of selectors) await rule({ name: clusterSelector, clusterSelector });
    const tester = await holding({ role: 'approver', clusterSelector: 'env=staging' });
    const approved = async (who) => {
      const { id } = await plans.create(tainting(pool, 'a:NoSchedule'), ana);
      return (await plans.do(id, 'approve', undefined, who)).id;
    };
    const cho = await join(server, pool, [{ role: 'approver', clusterSelector: 'env=staging' }]);
    const [hurried, idle, sound] = [await approved(tester), await approved(cho), await approved(ben)];

    await label({ env: 'prod' });
    expect((await plans.act(hurried, 'apply', undefined, ana)).status).toBe(409);
    for (const id of [hurried, idle]) {
      const { approvalReasons } = await plans.until(id, { status: 'awaiting_approval', approval: null });
      expect(codesOf(approvalReasons)).toEqual(['approval_outgrown', 'approval_rule_met']);
      expect(await loggedOn(id, 'approval-lapsed')).toHaveLength(1);
    }
    expect((await plans.apply(sound, ana)).status).toBe('applied');
    await plans.do(idle, 'approve', undefined, ben);
    expect((await plans.apply(idle, ana)).status).toBe('applied');
    await label({});
  });

  it.each([
    [' ', '400 cluster_selector_blank'],
    ['env in (', '400 label_selector_ends_early'],
  ])('refuse the cluster selector %j, as grants do', async (clusterSelector, outcome) => {
    const replies = await Promise.all([
      server.request('POST', '/approval-rules', { name: 'Rule', clusterSelector }),
      server.request('POST', '/tokens', { name: 'odd', grants: [{ role: 'viewer', clusterSelector }] }),
    ]);
    expect(replies.map(outcomeOf)).toEqual([outcome, outcome]);
  });

  it('hold for a cluster under a second name, which has none of its labels', async () => {
    await addPool(plane, 'twice');
    const hop = await startFaultProxy(plane.port);
    const input = tainting('twice', 'a:NoSchedule', {}, { clusters: ['again'] });
    try {
      await addWhileDown(server, hop, {
        name: 'again',
        kubeconfig: plane.kubeconfigFor({ server: hop.url }),
      });
      await server.untilLive('again');
      await server.call('PATCH', '/clusters/lab', { labels: { env: 'prod' } });
      await rule({ name: 'Staging', clusterSelector: 'env=staging' });
      expect(await needsApproval(input)).toBe(false);
      await rule({ name: 'Production', clusterSelector: 'env=prod' });
      expect(await needsApproval(input)).toBe(true);
    } finally {
      await server.call('DELETE', '/clusters/again');
      await hop.stop();
    }
  });

  it('count an unknown impact as over every limit', async () => {
    await addPool(plane, 'dark');
    await plane.kubectl('create', 'clusterrole', 'nodes', '--verb=get,list,watch,patch', '--resource=nodes');
    await plane.kubectl('create', 'clusterrolebinding', 'nodes', '--clusterrole=nodes', '--user=limited');
    await server.call('POST', '/clusters', {
      name: 'dark',
      kubeconfig: plane.kubeconfigFor({ token: limitedToken }),
    });
    await server.untilLive('dark');
    await rule({ evictionsOver: 1000, nodesOver: 1000 });
    expect(await needsApproval(tainting('dark', 'a:NoExecute'))).toBe(false);
    expect(await needsApproval(tainting('dark', 'a:NoExecute', {}, { clusters: ['dark'] }))).toBe(true);
  });

  it('hold under a second name whose credential may not read kube-system, but not for a snapshot', async () => {
    const nodes = await plane.kubectl('get', 'nodes', '--output=json');
    await server.call('PUT', '/clusters/dump/snapshot', nodes);
    const { items } = await server.call('GET', '/clusters');
    expect(items.map(({ name, fingerprint, sameAs }) => [name, fingerprint !== null, sameAs])).toEqual([
      ['dark', false, ['lab']],
      ['dump', false, []],
      ['lab', true, ['dark']],
    ]);
    const input = tainting('dark', 'a:NoSchedule', {}, { clusters: ['dark'] });
    await rule({ name: 'Staging', clusters: ['staging'] });
    expect(await needsApproval(input)).toBe(false);
    await rule({ name: 'Lab', clusters: ['lab'] });
    expect(await needsApproval(input)).toBe(true);
  });
});
