import { daemonSet, pathOf, pod } from '@taintdeck/lab';
import { outcomeOf } from '@taintdeck/lab/people.test-kit';
import { addPool, denial, holdWriteTo, plansOn, statusesOf, tainting, taintsOn } from '../plans.test-kit';
import { both, startTwoClusters } from './two-clusters.test-kit';

let plane, far, proxy, webhook, server, stopClusters;
const plans = plansOn(() => server);

beforeAll(async () => ({ plane, far, proxy, webhook, server, stopClusters } = await startTwoClusters()));
afterEach(() => (webhook.judge = () => undefined));
afterAll(async () => {
  await server?.stop();
  await stopClusters?.();
});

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
    const held = holdWriteTo(webhook, canary);
    await plans.do(id, 'apply');
    const release = await held;
    await plane.create(pod('newcomer', { nodeName: next }));
    release();

    const stopped = await plans.ended(id);
    expect(stopped).toMatchObject({ status: 'stale', difference: [{ evicted: [{ name: 'newcomer' }] }] });
    expect(statusesOf(stopped)).toEqual(['applied', 'skipped']);
    expect(await taintsOn(plane, next)).toEqual([]);
  });

  it.each([
    [
      'was shown',
      {},
      { status: 'stale', difference: [{ evicted: [], evictions: { shown: 7, now: 8 } }] },
      [],
    ],
    ['maxEvictions allows', { maxEvictions: 8 }, { status: 'applied' }, ['a:NoExecute']],
  ])('evict no more in all than %s', async (_case, fields, end, taints) => {
    const pool = `crowd${taints.length}`;
    const [canary, next] = await addPool(plane, pool, 2);
    const addWorker = (nodeName) =>
      plane.create({ ...pod('', { nodeName }), metadata: { generateName: `${pool}-` } });
    await Promise.all([canary, ...Array(6).fill(next)].map(addWorker));
    const { id } = await plans.create(tainting(pool, 'a:NoExecute', { waves: {}, ...fields }));
    const held = holdWriteTo(webhook, canary);
    await plans.do(id, 'apply');
    const release = await held;
    await addWorker(next);
    release();
    expect(await plans.ended(id)).toMatchObject(end);
    expect(await taintsOn(plane, next)).toEqual(taints);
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

it('blocks a swap of NoExecute taints that would delete pods between its writes, and takes it in two plans', async () => {
  const [name] = await addPool(plane, 'swap', 1, ['old:NoExecute']);
  const [old, fresh] = ['old', 'fresh'].map((key) => ({ key, operator: 'Exists', effect: 'NoExecute' }));
  const options = { tolerations: [old], nodeSelector: { pool: 'swap' } };
  const { metadata } = await plane.create(daemonSet('swapped', options));
  const member = pod('swapped-1', { ...options, tolerations: [old, fresh], nodeName: name });
  const owner = {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    name: 'swapped',
    uid: metadata.uid,
    controller: true,
  };
  await plane.create({ ...member, metadata: { ...member.metadata, ownerReferences: [owner] } });
  const tolerating = (edit) => ({
    tolerations: [{ clusters: ['lab'], kind: 'DaemonSet', namespace: 'default', name: 'swapped', ...edit }],
  });
  const swap = (edit) => tainting('swap', ['old:NoExecute-', 'fresh:NoExecute'], tolerating(edit));

  const atOnce = await plans.create(swap({ set: [fresh] }));
  expect(atOnce).toMatchObject({
    impact: { evictions: [] },
    blockers: [{ reason: { code: 'plan_evicts_midway', params: { taint: 'old:NoExecute' } } }],
  });
  expect(outcomeOf(await plans.act(atOnce.id, 'apply'))).toBe('409 plan_blocked');
  expect(await taintsOn(plane, name)).toEqual(['old:NoExecute']);

  for (const input of [swap({ add: [fresh] }), { reason: 'Tidy', ...tolerating({ remove: [old] }) }])
    expect(await plans.run(input)).toMatchObject({ status: 'applied', impact: { evictions: [] } });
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
