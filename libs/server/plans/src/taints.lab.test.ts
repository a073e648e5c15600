import {
  eventually,
  limitedToken,
  node,
  pod,
  runTaintdeck,
  serverToken,
  borrowControlPlane,
  startTaintdeck,
} from '@taintdeck/lab';
import { outcomeOf } from '@taintdeck/lab/people.test-kit';
import {
  addPool,
  codesOf,
  denial,
  inSeconds,
  nodePath,
  plansOn,
  setTaints,
  startWebhook,
  statusesOf,
  tainting,
  taintsOn,
} from './plans.test-kit';

let plane;
let server;
let webhook;
const plans = plansOn(() => server);

beforeAll(async () => {
  plane = await borrowControlPlane({ controllers: false });
  [server, webhook] = await Promise.all([
    startTaintdeck({ kubeconfigs: [plane.kubeconfigPath] }),
    startWebhook(plane),
  ]);
  await server.untilLive('lab');
});

afterEach(() => (webhook.judge = () => undefined));
afterAll(() => Promise.all([server?.stop(), plane?.stop(), webhook?.stop()]));

describe('a plan for taints', () => {
  it('changes nothing until it is applied, applies once, and is one change record under its author', async () => {
    const [first, second] = await addPool(plane, 'gpu', 2, ['old=1:NoSchedule']);
    await setTaints(plane, second, 'dedicated=ml:NoSchedule');
    const made = await plans.ask(tainting('gpu', ['dedicated=ml:NoSchedule', 'old-']));
    const { id } = made.body;
    const [before, after] = [
      [{ key: 'old', value: '1', effect: 'NoSchedule' }],
      [{ key: 'dedicated', value: 'ml', effect: 'NoSchedule' }],
    ];
    expect(made).toMatchObject({ status: 201, body: { status: 'planned' } });
    expect(made.body.impact).toMatchObject({ complete: true, unknown: [], evictions: [], stranded: [] });
    expect(made.body.steps).toMatchObject([
      { cluster: 'lab', subject: { kind: 'Node', namespace: null, name: first }, status: 'pending' },
      { status: 'unchanged' },
    ]);
    expect([made.body.steps[0].before, made.body.steps[0].after]).toEqual([before, after]);
    expect(await taintsOn(plane, first)).toEqual(['old=1:NoSchedule']);

    const replies = await Promise.all([plans.act(id, 'apply'), plans.act(id, 'apply')]);
    expect(replies.map(outcomeOf)).toEqual(['202', '202']);
    const done = await plans.ended(id);
    expect([done.status, ...statusesOf(done)]).toEqual(['applied', 'applied', 'unchanged']);
    expect(await taintsOn(plane, first)).toEqual(['dedicated=ml:NoSchedule']);
    expect(await plans.changesOf(first)).toMatchObject([
      { planId: id, before, after, actor: { type: 'token', name: 'admin-token' } },
    ]);

    await setTaints(plane, first);
    expect(await plans.act(id, 'apply')).toMatchObject({ status: 202, body: { status: 'applied' } });
    expect(await taintsOn(plane, first)).toEqual([]);
    const listed = (await server.call('GET', '/plans')).items.find((plan) => plan.id === id);
    expect(listed).toMatchObject({ changes: ['dedicated=ml:NoSchedule', 'old:NoSchedule-'] });
    expect([listed.steps, listed.impact.evictions]).toEqual([undefined, undefined]);
  });

  it('cuts long lists and no count, and gives the rest from an offset', async () => {
    const names = await addPool(plane, 'long', 3);
    for (const name of names) await plane.create(pod(`on-${name}`, { nodeName: name }));
    const input = tainting('long', 'a:NoExecute', { strategy: 'auto' });
    const preview = await server.call('POST', '/plans/preview', { ...input, listLimit: 2 });
    expect([preview.steps.length, preview.impact.evictions.length]).toEqual([2, 2]);
    expect(preview).toMatchObject({ strategy: 'direct', impact: { counts: { evictions: 3 } } });
    const oneMore = ['steps', 'evictions'].map((list) => ({ list, count: 1 }));
    expect(preview.omitted).toEqual(expect.arrayContaining(oneMore));

    const { id } = await plans.create(input);
    expect(await plans.get(`${id}?listLimit=2&listOffset=2`)).toMatchObject({
      steps: [{ subject: { name: names[2] } }],
      impact: { evictions: [{ node: names[2] }] },
      omitted: [],
    });
  });

  it('is stale at one eviction more than was shown, or than maxEvictions allows', async () => {
    const [nodeName] = await addPool(plane, 'most');
    const addWorkers = (length) =>
      Promise.all(
        Array.from({ length }, () =>
          plane.create({ ...pod('', { nodeName }), metadata: { generateName: 'most-' } }),
        ),
      );
    await addWorkers(11);
    const create = (maxEvictions) => plans.create(tainting('most', 'a:NoExecute', { maxEvictions }));
    const [exact, outgrown] = [await create(), await create(12)];
    await addWorkers(1);
    expect(outcomeOf(await plans.act(exact.id, 'apply'))).toBe('409 plan_stale');
    await addWorkers(1);
    expect(outcomeOf(await plans.act(outgrown.id, 'apply'))).toBe('409 plan_stale');
    expect((await plans.get(outgrown.id)).difference).toMatchObject([{ evictions: { shown: 12, now: 13 } }]);

    const fresh = await plans.do(outgrown.id, 'refresh');
    expect([fresh.maxEvictions, codesOf(fresh.warnings)[0]]).toEqual([null, 'max_evictions_dropped']);
    expect(outcomeOf(await plans.act(fresh.id, 'refresh', { maxEvictions: 5 }))).toBe(
      '400 max_evictions_too_low',
    );
    const roomy = await plans.do(fresh.id, 'refresh', { maxEvictions: 14 });
    await addWorkers(1);
    expect(await plans.apply(roomy.id)).toMatchObject({ status: 'applied', maxEvictions: 14 });
  });

  it('is made, applied and reverted through GraphQL', async () => {
    const [name] = await addPool(plane, 'graph');
    const { data } = await server.graphql(
      'mutation ($input: PlanInput!) { createPlan(input: $input) { id steps { after { key effect } } } }',
      { input: tainting('graph', 'a:NoSchedule') },
    );
    const act = async (action, id) =>
      (await server.graphql(`mutation ($id: String!) { plan: ${action}(id: $id) { id } }`, { id })).data.plan;
    expect(data.createPlan.steps).toEqual([{ after: [{ key: 'a', effect: 'NoSchedule' }] }]);
    await plans.ended((await act('applyPlan', data.createPlan.id)).id);
    expect(await taintsOn(plane, name)).toEqual(['a:NoSchedule']);
    await plans.ended((await act('applyPlan', (await act('revertPlan', data.createPlan.id)).id)).id);
    expect(await taintsOn(plane, name)).toEqual([]);

    const { errors } = await server.graphql(
      'mutation ($input: PlanInput!) { createPlan(input: $input) { id } }',
      {
        input: tainting('nothing', 'a:NoSchedule'),
      },
    );
    expect(errors[0].extensions.code).toBe('plan_matches_no_node');
  });

  it('is made by the command line, and undone when its time is up', async () => {
    const [name] = await addPool(plane, 'typed');
    const words = ['taint', 'nodes', '-l', 'pool=typed', 'dedicated=ml:NoSchedule', '--cluster', 'lab'];
    const env = { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: serverToken };
    const run = await runTaintdeck([...words, '--reason', 'Dedicate', '--for', '2h', '--yes'], { env });
    expect([run.status, await taintsOn(plane, name)]).toEqual([0, ['dedicated=ml:NoSchedule']]);

    const [{ planId }] = await plans.changesOf(name);
    await eventually(() => plans.do(planId, 'extend', { expiresAt: inSeconds(1) }));
    await eventually(async () => expect(await taintsOn(plane, name)).toEqual([]));
  });

  it('overwrites a value, changes an effect and cordons, and its revert restores all three', async () => {
    const [name] = await addPool(plane, 'edits', 1, ['a=1:NoSchedule', 'b=2:NoSchedule']);
    const changeEffects = [{ key: 'b', from: 'NoSchedule', to: 'PreferNoSchedule' }];
    const { id } = await plans.run(
      tainting('edits', 'a=9:NoSchedule', {}, { overwrite: true, changeEffects, cordon: true }),
    );
    expect(await taintsOn(plane, name)).toEqual(['a=9:NoSchedule', 'b=2:PreferNoSchedule']);
    expect((await plane.get(nodePath(name))).spec.unschedulable).toBe(true);

    expect(await plans.revert(id)).toMatchObject({ status: 'applied', origin: 'revert', sourcePlanId: id });
    expect(await taintsOn(plane, name)).toEqual(['a=1:NoSchedule', 'b=2:NoSchedule']);
    expect((await plane.get(nodePath(name))).spec.unschedulable).toBeUndefined();
  });

  it('leaves alone a node that was re-created or whose key changed, and adds no node that matches later', async () => {
    const [kept, recreated, edited] = await addPool(plane, 'moving', 3);
    const { id } = await plans.create(tainting('moving', 'a=ours:NoSchedule'));
    await setTaints(plane, kept, 'colleague:NoSchedule');
    await plane.remove(nodePath(recreated));
    for (const name of [recreated, 'late']) await plane.create(node(name, { labels: { pool: 'moving' } }));
    await setTaints(plane, edited, 'a=theirs:NoSchedule');

    const done = await plans.apply(id);
    expect(done).toMatchObject({
      status: 'partly_applied',
      steps: [
        { status: 'applied' },
        { status: 'conflict', reason: { code: 'step_target_recreated' } },
        { status: 'conflict', reason: { code: 'step_key_changed' } },
      ],
      lateMatches: [{ name: 'late' }, { name: recreated }],
    });
    expect(await Promise.all([kept, recreated, edited, 'late'].map((name) => taintsOn(plane, name)))).toEqual(
      [['a=ours:NoSchedule', 'colleague:NoSchedule'], [], ['a=theirs:NoSchedule'], []],
    );
  });
});

describe('a request is refused', () => {
  beforeAll(() => addPool(plane, 'taken', 1, ['a=1:NoSchedule']));
  const spec = 'b:NoSchedule';

  it.each([
    ['without a reason', '400 invalid_input', tainting('taken', spec, { reason: ' ' })],
    ['without an edit', '400 plan_empty', { reason: 'Nothing' }],
    ['for no node', '400 plan_matches_no_node', tainting('none', spec)],
    [
      'for a missing node',
      '400 plan_node_missing',
      tainting('', spec, {}, { selector: undefined, nodes: ['x'] }),
    ],
    [
      'for two choices of nodes',
      '400 plan_needs_one_node_choice',
      tainting('taken', spec, {}, { all: true }),
    ],
    ['for another value without overwrite', '400 node_has_taint', tainting('taken', 'a=2:NoSchedule')],
    ['for an unknown effect', '400 taint_effect_unsupported', tainting('taken', 'b:Never')],
    ['for an invalid key', '400 key_name_malformed', tainting('taken', 'b c:NoSchedule')],
    [
      'for a key that a controller owns',
      '400 taint_advice_condition',
      tainting('taken', 'node.kubernetes.io/not-ready:NoExecute'),
    ],
    [
      'for an expiry in the past',
      '400 expiry_in_past',
      tainting('taken', spec, { expiresAt: '2020-01-01T00:00:00Z' }),
    ],
    ['for an unknown cluster', '404 cluster_not_found', tainting('taken', spec, {}, { clusters: ['mars'] })],
  ])('%s', async (_case, outcome, input) => {
    expect(outcomeOf(await plans.ask(input))).toBe(outcome);
  });

  it('to apply a cancelled plan, or revert one that wrote nothing', async () => {
    const { id } = await plans.create(tainting('taken', spec));
    expect(outcomeOf(await plans.act(id, 'revert'))).toBe('409 plan_action_closed');
    expect(await plans.act(id, 'cancel')).toMatchObject({ status: 200, body: { status: 'cancelled' } });
    expect(outcomeOf(await plans.act(id, 'apply'))).toBe('409 plan_action_closed');
    expect(outcomeOf(await plans.act('no-such-plan', 'apply'))).toBe('404 plan_not_found');
  });

  it('for a snapshot, which can still be previewed', async () => {
    await server.call(
      'PUT',
      '/clusters/dump/snapshot',
      JSON.stringify(node('d', { labels: { pool: 'dump' } })),
    );
    const input = tainting('dump', spec, {}, { clusters: ['dump'] });
    expect(outcomeOf(await plans.ask(input))).toBe('409 cluster_is_snapshot');
    expect(statusesOf(await server.call('POST', '/plans/preview', input))).toEqual(['pending']);
    const evicting = tainting('dump', 'a:NoExecute', {}, { clusters: ['dump'] });
    const { impact } = await server.call('POST', '/plans/preview', evicting);
    expect([impact.complete, codesOf(impact.unknown)]).toEqual([false, ['impact_pods_unreadable']]);
  });
});

describe('the API server is asked', () => {
  it('about one node of a pool, so that a webhook’s refusal shows in the preview', async () => {
    await addPool(plane, 'frozen', 3);
    const asked = [];
    webhook.judge = ({ dryRun }) => asked.push(dryRun) && denial;
    const { warnings } = await plans.create(tainting('frozen', 'a:NoSchedule'));
    expect(asked).toEqual([true]);
    expect(warnings).toMatchObject([
      { severity: 'error', count: 3, reason: { message: expect.stringContaining('this pool is frozen') } },
    ]);
  });

  it('with the cluster’s own credentials, and the impact is unknown where they cannot read pods', async () => {
    await addPool(plane, 'locked');
    await plane.kubectl('create', 'clusterrole', 'nodes', '--verb=get,list,watch', '--resource=nodes');
    await plane.kubectl('create', 'clusterrolebinding', 'nodes', '--clusterrole=nodes', '--user=limited');
    await server.call('POST', '/clusters', {
      name: 'locked',
      kubeconfig: plane.kubeconfigFor({ token: limitedToken }),
    });
    await server.untilLive('locked');
    const input = tainting('locked', 'a:NoExecute', {}, { clusters: ['locked'] });

    const plan = await plans.create(input);
    expect(plan.warnings).toMatchObject([{ severity: 'error', reason: { code: 'kube_forbidden' } }]);
    expect(plan.impact.complete).toBe(false);
    expect(codesOf(plan.impact.unknown)).toContain('impact_pods_unreadable');
    expect(await plans.apply(plan.id)).toMatchObject({ status: 'failed', steps: [{ status: 'failed' }] });
    const drain = await plans.create({ ...input, strategy: 'drain' });
    expect(codesOf(drain.blockers)).toEqual(['drain_needs_pods']);
    await server.call('DELETE', '/clusters/locked');
  });

  it('again after the write: a step fails if a webhook undid it', async () => {
    await addPool(plane, 'mutated');
    const patch = btoa(JSON.stringify([{ op: 'remove', path: '/spec/taints' }]));
    webhook.judge = () => ({ patchType: 'JSONPatch', patch });
    expect(await plans.run(tainting('mutated', 'a:NoSchedule'))).toMatchObject({
      status: 'failed',
      warnings: [{ severity: 'error', reason: { code: 'dry_run_altered' } }],
      steps: [{ status: 'failed', reason: { code: 'step_write_altered' } }],
    });
  });

  it('afterwards too: a step says so when something overwrites its taint', async () => {
    const [name] = await addPool(plane, 'synced');
    const { id } = await plans.run(tainting('synced', 'a:NoSchedule'));
    await setTaints(plane, name, 'a=theirs:NoSchedule');
    await plans.until(id, { steps: [{ undone: { code: 'step_undone', params: { manager: 'lab' } } }] });
  });
});

describe('taking a change back', () => {
  it('keeps later edits by others, and says which', async () => {
    const [plain, edited, gone] = await addPool(plane, 'later', 3);
    const { id } = await plans.run(tainting('later', 'a=ours:NoSchedule'));
    await setTaints(plane, plain, 'a=ours:NoSchedule', 'b:NoSchedule');
    await setTaints(plane, edited, 'a=theirs:NoSchedule');
    await plane.remove(nodePath(gone));

    const revert = await plans.act(id, 'revert');
    expect(revert).toMatchObject({ status: 201, body: { status: 'planned' } });
    expect(codesOf(revert.body.warnings)).toEqual(['revert_keeps_later_edit', 'revert_target_gone']);
    await plans.apply(revert.body.id);
    expect(await taintsOn(plane, plain)).toEqual(['b:NoSchedule']);
    expect(await taintsOn(plane, edited)).toEqual(['a=theirs:NoSchedule']);
    const { items } = await server.call('GET', '/plans?state=partly_reverted');
    expect(items).toMatchObject([{ id, revertedBy: { planId: revert.body.id } }]);
  });

  it('works on a change made with kubectl, and on a node that came back without its taints', async () => {
    const [name] = await addPool(plane, 'outside', 1, ['a=1:NoSchedule']);
    const undoLatest = async (type) => {
      const change = await eventually(async () => (await plans.changesOf(name, type))[0]);
      const plan = await server.call('POST', `/changes/${change.id}/undo`);
      expect(await plans.apply(plan.id)).toMatchObject({ status: 'applied', sourceChangeId: change.id });
    };
    await plane.kubectl('taint', 'nodes', name, 'a=2:NoSchedule', 'b:NoSchedule', '--overwrite');
    await undoLatest('taints');
    expect(await taintsOn(plane, name)).toEqual(['a=1:NoSchedule']);

    await plane.remove(nodePath(name));
    await plane.create(node(name));
    await undoLatest('node-recreated');
    expect(await taintsOn(plane, name)).toEqual(['a=1:NoSchedule']);
  });
});
