import {
  daemonSet,
  deployment,
  eventually,
  node,
  pathOf,
  pod,
  startControlPlane,
  startFaultProxy,
  startPostgres,
  startTaintdeck,
} from '@taintdeck/lab';
import { join, mint, outcomeOf } from '../../access/people.test-kit';
import {
  addPool,
  codesOf,
  denial,
  inSeconds,
  plansOn,
  setTaints,
  startWebhook,
  statusesOf,
  tainting,
  taintsOn,
} from '../plans.test-kit';

let plane;
let far;
let proxy;
let postgres;
let server;
let webhook;
const plans = plansOn(() => server);
const both = { clusters: ['lab', 'far'] };

beforeAll(async () => {
  [plane, far, postgres] = await Promise.all([
    startControlPlane({ controllers: false }),
    startControlPlane({ controllers: false, name: 'far' }),
    startPostgres(),
  ]);
  [proxy, webhook, server] = await Promise.all([
    startFaultProxy(far.port),
    startWebhook(plane),
    startTaintdeck({ databaseUrl: await postgres.createDatabase(), kubeconfigs: [plane.kubeconfigPath] }),
  ]);
  await server.call('POST', '/clusters', {
    name: 'far',
    kubeconfig: far.kubeconfigFor({ server: proxy.url }),
  });
  await server.untilLive('lab', 'far');
});

afterEach(() => (webhook.judge = () => undefined));
afterAll(async () => {
  await server?.stop();
  await Promise.all([plane?.stop(), far?.stop(), proxy?.stop(), postgres?.dispose(), webhook?.stop()]);
});

/** Keeps the real write to a node waiting in admission until `release` is called. */
function holdWriteTo(name) {
  return new Promise((held) => {
    webhook.judge = (request) =>
      request.name === name && !request.dryRun
        ? new Promise((release) => held((answer = {}) => release(answer)))
        : undefined;
  });
}

describe('waves', () => {
  it('start with a canary, go cluster by cluster, stop at the first failure, and go on at a retry', async () => {
    const [names] = await Promise.all([addPool(plane, 'wave', 4), addPool(far, 'wave')]);
    const plan = await plans.create(
      tainting('wave', 'a:NoSchedule', { waves: { canary: 1, size: 2 } }, both),
    );
    expect(plan.steps.map(({ cluster, wave }) => `${cluster} ${wave}`)).toEqual([
      'lab 0',
      'lab 1',
      'lab 1',
      'lab 2',
      'far 3',
    ]);

    webhook.judge = ({ name }) => (name === names[2] ? denial : undefined);
    const stopped = await plans.apply(plan.id);
    expect(stopped).toMatchObject({ status: 'partly_applied', outcome: { code: 'wave_failed' } });
    expect(statusesOf(stopped)).toEqual(['applied', 'applied', 'failed', 'skipped', 'skipped']);
    expect([await taintsOn(plane, names[3]), await taintsOn(far, names[0])]).toEqual([[], []]);

    webhook.judge = () => undefined;
    expect(outcomeOf(await plans.act(plan.id, 'retry'))).toBe('202');
    expect(await plans.ended(plan.id)).toMatchObject({ status: 'applied', progress: { applied: 5 } });
    expect(await taintsOn(far, names[0])).toEqual(['a:NoSchedule']);
    expect(await plans.changesOf(names[1])).toHaveLength(1);
  });

  it('are judged again one by one, and stop when the harm has grown', async () => {
    const [canary, next] = await addPool(plane, 'growing', 2);
    const { id } = await plans.create(tainting('growing', 'a:NoExecute', { waves: {} }));
    const held = holdWriteTo(canary);
    await plans.do(id, 'apply');
    const release = await held;
    await plane.create(pod('newcomer', { nodeName: next }));
    release();

    const stopped = await plans.ended(id);
    expect(stopped).toMatchObject({ status: 'stale', difference: [{ evicted: [{ name: 'newcomer' }] }] });
    expect(statusesOf(stopped)).toEqual(['applied', 'skipped']);
    expect(await taintsOn(plane, next)).toEqual([]);
  });

  it('count a fifth more evictions against what was shown for the nodes still to come', async () => {
    const [canary, next] = await addPool(plane, 'crowd', 2);
    const addWorker = (nodeName) =>
      plane.create({ ...pod('', { nodeName }), metadata: { generateName: 'crowd-' } });
    await Promise.all([canary, canary, next].map(addWorker));
    const { id } = await plans.create(tainting('crowd', 'a:NoExecute', { waves: {} }));
    const held = holdWriteTo(canary);
    await plans.do(id, 'apply');
    const release = await held;
    await addWorker(next);
    release();
    expect(await plans.ended(id)).toMatchObject({
      status: 'stale',
      difference: [{ evictions: { shown: 1, now: 2 } }],
    });
  });

  it('stop when the evictions outgrow an approval, even by less than a fifth', async () => {
    const [canary, next] = await addPool(plane, 'agreed', 2);
    const addWorker = () =>
      plane.create({ ...pod('', { nodeName: next }), metadata: { generateName: 'agreed-' } });
    await Promise.all(Array.from({ length: 6 }, addWorker));
    const rule = await server.call('POST', '/approval-rules', { name: 'Evicting', evictionsOver: 0 });
    const { id } = await plans.create(tainting('agreed', 'a:NoExecute', { waves: {} }));
    await plans.do(id, 'approve', undefined, await join(server, 'cho', [{ role: 'approver' }]));
    await server.call('DELETE', `/approval-rules/${rule.id}`);
    const held = holdWriteTo(canary);
    await plans.do(id, 'apply');
    const release = await held;
    await addWorker();
    release();

    expect(await plans.ended(id)).toMatchObject({
      status: 'stale',
      difference: [{ evicted: [], evictions: { shown: 6, now: 7 } }],
    });
    expect(await taintsOn(plane, next)).toEqual([]);
  });

  it('take the next target as the canary when the first is a conflict', async () => {
    const [first] = await addPool(plane, 'lost', 4);
    const { id } = await plans.create(tainting('lost', 'a:NoSchedule', { waves: {} }));
    await setTaints(plane, first, 'a=theirs:NoSchedule');
    const { steps } = await plans.apply(id);
    expect(steps.map(({ wave, status }) => `${wave} ${status}`)).toEqual([
      '0 conflict',
      '1 applied',
      '2 applied',
      '2 applied',
    ]);
  });

  it('can be cancelled during a pause, and what was written can be reverted', async () => {
    const [canary] = await addPool(plane, 'paused', 2);
    const { id } = await plans.create(tainting('paused', 'a:NoSchedule', { waves: { pauseSeconds: 3600 } }));
    await plans.do(id, 'apply');
    await plans.until(id, { status: 'applying', nextWaveAt: expect.any(String) });
    await plans.do(id, 'cancel');

    const stopped = await plans.ended(id);
    expect([stopped.status, ...statusesOf(stopped)]).toEqual(['cancelled', 'applied', 'skipped']);
    expect((await plans.revert(id)).steps).toMatchObject([{ subject: { name: canary }, status: 'applied' }]);
    expect(await taintsOn(plane, canary)).toEqual([]);
  });
});

it('takes a toleration back only after its taint, and not at all if that stays and it would evict', async () => {
  const [nodeName] = await addPool(plane, 'kept');
  const tolerations = [{ key: 'a', operator: 'Exists', effect: 'NoExecute' }];
  const agent = daemonSet('agent', { namespace: 'kept', nodeSelector: { pool: 'kept' } });
  const { metadata } = await plane.create(agent);
  const edit = { clusters: ['lab'], kind: 'DaemonSet', namespace: 'kept', name: 'agent', add: tolerations };
  const { id } = await plans.run(tainting('kept', 'a:NoExecute', { tolerations: [edit] }));
  const daemon = pod('agent-1', { namespace: 'kept', nodeName, tolerations });
  const owner = {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    name: 'agent',
    uid: metadata.uid,
    controller: true,
  };
  await plane.create({ ...daemon, metadata: { ...daemon.metadata, ownerReferences: [owner] } });
  const tolerated = async () => (await plane.get(pathOf(agent))).spec.template.spec.tolerations;

  webhook.judge = () => denial;
  expect((await plans.revert(id)).status).toBe('stale');
  expect(await tolerated()).toEqual(tolerations);
  webhook.judge = () => undefined;
  expect((await plans.revert(id)).status).toBe('applied');
  expect([await taintsOn(plane, nodeName), (await tolerated()) ?? []]).toEqual([[], []]);
});

it('fails only the steps of an unreachable cluster, and does them at a retry', async () => {
  const [[name]] = await Promise.all([addPool(plane, 'split'), addPool(far, 'split')]);
  const input = tainting('split', 'a:NoSchedule', {}, both);
  const { id } = await plans.create(input);
  await proxy.refuse();

  const partly = await plans.apply(id);
  expect(partly.status).toBe('partly_applied');
  expect(partly.steps).toMatchObject([
    { cluster: 'lab', status: 'applied' },
    { cluster: 'far', status: 'failed', reason: { code: 'kube_connection_refused' } },
  ]);
  expect((await plans.create(input)).impact).toMatchObject({
    complete: false,
    unknown: [{ cluster: 'far' }],
  });
  const { token } = await server.call('POST', '/tokens', { name: 'onlooker', grants: [{ role: 'viewer' }] });
  const { body, text } = await server.request('GET', `/plans/${id}`, undefined, { token });
  expect(body.steps[1].reason.params).toEqual({ server: 'far' });
  expect(text).not.toContain(proxy.url);

  await proxy.heal();
  await server.untilLive('far');
  await plans.do(id, 'retry');
  expect((await plans.ended(id)).status).toBe('applied');
  expect(await taintsOn(far, name)).toEqual(['a:NoSchedule']);
});

describe('an expiry', () => {
  const expiring = (pool, spec, edit?) => tainting(pool, spec, { expiresAt: inSeconds(3600) }, edit);
  const bringForward = (id) => eventually(() => plans.do(id, 'extend', { expiresAt: inSeconds(1) }));
  const reversalOf = async (id) => (await plans.until(id, { expiry: { status: 'started' } })).expiry.planId;

  it('refuses another plan on the same key and effect, offering to extend, until a revert cancels it', async () => {
    await addPool(plane, 'window');
    const earlier = await plans.create(tainting('window', 'repair:NoSchedule'));
    const { id } = await plans.run(expiring('window', 'repair:NoSchedule'));

    const refused = await plans.ask(expiring('window', 'repair:NoSchedule'));
    expect(refused.body).toMatchObject({ status: 409, code: 'expiry_pending', params: { planId: id } });
    expect(outcomeOf(await plans.act(earlier.id, 'apply'))).toBe('409 expiry_pending');
    expect(outcomeOf(await plans.ask(tainting('window', 'repair-')))).toBe('409 expiry_pending');
    expect(outcomeOf(await plans.ask(tainting('window', 'repair:PreferNoSchedule')))).toBe('201');
    const expiresAt = inSeconds(7200);
    const extended = await server.call('POST', refused.body.details.extend.replace('/api/v1', ''), {
      expiresAt,
    });
    expect(extended).toMatchObject({ id, expiresAt, expiry: { status: 'scheduled' } });

    await plans.revert(id);
    expect((await plans.get(id)).expiry.status).toBe('cancelled');
    expect(outcomeOf(await plans.ask(tainting('window', 'repair:NoSchedule')))).toBe('201');
  });

  async function partlyApplied(pool) {
    const names = await addPool(plane, pool, 2);
    webhook.judge = ({ name }) => (name === names[1] ? denial : undefined);
    const { id } = await plans.run(expiring(pool, 'repair:NoSchedule'));
    webhook.judge = () => undefined;
    return id;
  }

  it('outlives a revert that fails, or that was made before a retry', async () => {
    const id = await partlyApplied('twice');
    const early = await plans.do(id, 'revert');
    await plans.do(id, 'retry');
    await plans.ended(id);
    expect(outcomeOf(await plans.act(early.id, 'apply'))).toBe('409 plan_stale');

    webhook.judge = ({ name }) => (name === 'twice-2' ? denial : undefined);
    const failed = await plans.revert(id);
    expect([failed.status, (await plans.get(id)).expiry.status]).toEqual(['partly_applied', 'scheduled']);
    webhook.judge = () => undefined;
    await plans.do(failed.id, 'retry');
    await plans.ended(failed.id);
    expect((await plans.get(id)).expiry.status).toBe('cancelled');
  });

  it('waits while a revert runs, and does what that leaves undone', async () => {
    const [name] = await addPool(plane, 'race');
    const { id } = await plans.run(expiring('race', 'repair:NoSchedule'));
    const revert = await plans.do(id, 'revert');
    const held = holdWriteTo(name);
    await plans.do(revert.id, 'apply');
    const release = await held;
    const { expiresAt } = await bringForward(id);
    await eventually(() => Date.now() > Date.parse(expiresAt) + 1500);
    expect((await plans.get(id)).expiry).toMatchObject({ status: 'scheduled', planId: null });

    webhook.judge = () => undefined;
    release(denial);
    expect((await plans.ended(revert.id)).status).toBe('failed');
    expect((await plans.ended(await reversalOf(id))).status).toBe('applied');
    expect(await taintsOn(plane, name)).toEqual([]);
  });

  it('leaves out the change to the pool that would make a taint last, as a revert does', async () => {
    await plane.create(
      node('managed', { labels: { pool: 'managed', 'eks.amazonaws.com/nodegroup': 'managed' } }),
    );
    const lasting = await plans.run(tainting('managed', 'team:NoSchedule'));
    expect(lasting.snippets).toMatchObject([{ purpose: 'pool', platform: 'EKS' }]);
    const passing = expiring('managed', 'repair:NoSchedule');
    const others = [
      await server.call('POST', '/plans/preview', passing),
      await plans.create(passing),
      await plans.do(lasting.id, 'revert'),
    ];
    expect(others.map(({ snippets }) => snippets)).toEqual([[], [], []]);
  });

  it('moves with a refresh that ends later, which needs approval if the plan did', async () => {
    const rule = await server.call('POST', '/approval-rules', { name: 'Several', nodesOver: 1 });
    const approver = await join(server, 'ben', [{ role: 'approver' }]);
    await addPool(plane, 'longer', 2);
    const { id } = await plans.create(expiring('longer', 'repair:NoSchedule'));
    await plans.do(id, 'approve', undefined, approver);
    await server.call('DELETE', `/approval-rules/${rule.id}`);
    webhook.judge = ({ name }) => (name === 'longer-2' ? denial : undefined);
    await plans.apply(id);
    webhook.judge = () => undefined;

    const expiresAt = inSeconds(7200);
    const fresh = await plans.do(id, 'refresh', { expiresAt });
    expect(outcomeOf(await plans.act(fresh.id, 'apply'))).toBe('409 approval_required');
    await plans.do(fresh.id, 'approve', undefined, approver);
    await plans.apply(fresh.id);
    expect(await plans.get(id)).toMatchObject({ expiresAt, expiry: { status: 'scheduled' } });
  });

  it('waits for a person if it would evict or strand anything', async () => {
    const [name] = await addPool(plane, 'opened', 1, ['closed:NoExecute']);
    const { id } = await plans.run(expiring('opened', 'closed-'));
    await plane.create(pod('guest', { nodeName: name }));
    await plane.create(deployment('settler', { nodeSelector: { pool: 'opened' } }));
    await bringForward(id);

    const waiting = await plans.get(await reversalOf(id));
    expect(waiting).toMatchObject({ status: 'awaiting_approval', impact: { evictions: [{ pod: 'guest' }] } });
    expect(codesOf(waiting.approvalReasons)).toEqual(['expiry_would_harm']);
    expect(await taintsOn(plane, name)).toEqual([]);
    await plans.apply(waiting.id);
    expect(await taintsOn(plane, name)).toEqual(['closed:NoExecute']);
  });

  it('goes ahead in the clusters that answer, and in a silent one when it is back', async () => {
    const [[name]] = await Promise.all([addPool(plane, 'silent'), addPool(far, 'silent')]);
    const { id } = await plans.run(expiring('silent', 'repair:NoSchedule', both));
    proxy.stall();
    await bringForward(id);
    const reversal = await reversalOf(id);
    const { impact } = await plans.until(reversal, {
      status: 'applying',
      progress: { applied: 1, pending: 1 },
    });
    expect(impact.unknown).toMatchObject([{ cluster: 'far', reason: { code: 'cluster_not_fresh' } }]);
    expect(await taintsOn(plane, name)).toEqual([]);

    await proxy.heal();
    expect((await plans.ended(reversal)).status).toBe('applied');
    expect(await taintsOn(far, name)).toEqual([]);
  });

  it('outlasts its author’s rights, a kill and a spell of --read-only, in which nothing is written', async () => {
    const [name] = await addPool(plane, 'night');
    const author = await mint(server, 'night-shift', [{ role: 'editor' }]);
    const { id } = await plans.run(expiring('night', 'repair:NoSchedule'), author);
    const waiting = await plans.create(tainting('night', 'other:NoSchedule'));
    await server.call('DELETE', `/tokens/${author.id}`);
    await setTaints(plane, name, 'repair:NoSchedule', 'colleague:NoSchedule');
    await server.stop('SIGKILL');

    server = await server.startAgain({ flags: ['--read-only'] });
    await server.untilLive('lab');
    const { expiresAt } = await bringForward(id);
    await eventually(() => Date.now() > Date.parse(expiresAt) + 1500);
    const replies = [
      await plans.act(waiting.id, 'apply'),
      await plans.act(id, 'revert'),
      await plans.ask(tainting('night', 'more:NoSchedule')),
    ];
    expect(replies.map(outcomeOf)).toEqual(Array(3).fill('403 read_only'));
    expect(await taintsOn(plane, name)).toEqual(['colleague:NoSchedule', 'repair:NoSchedule']);
    await server.stop();

    server = await server.startAgain({ flags: [] });
    const reversal = await plans.ended(await reversalOf(id));
    expect(reversal).toMatchObject({ status: 'applied', origin: 'expiry', sourcePlanId: id });
    expect(await taintsOn(plane, name)).toEqual(['colleague:NoSchedule']);
    expect((await plans.changesOf(name))[0]).toMatchObject({
      planId: reversal.id,
      actor: { type: 'system' },
    });
  });
});

it('is run by the replica that holds the cluster, whichever one is asked', async () => {
  const other = await server.startAgain({ port: undefined, dataDirectory: undefined });
  try {
    const elsewhere = plansOn(() => other);
    const [[name]] = await Promise.all([addPool(plane, 'pair'), addPool(far, 'pair')]);
    const { id } = await elsewhere.create(tainting('pair', 'a:NoSchedule', {}, both));
    const replies = await Promise.all([plans.act(id, 'apply'), elsewhere.act(id, 'apply')]);
    expect(replies.map(outcomeOf)).toEqual(['202', '202']);
    expect(statusesOf(await elsewhere.ended(id))).toEqual(['applied', 'applied']);
    expect(await plans.changesOf(name)).toMatchObject([{ planId: id }, { planId: id }]);
  } finally {
    await other.stop();
  }
});
