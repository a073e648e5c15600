import {
  budget,
  daemonSet,
  deployment,
  eventually,
  job,
  limitedToken,
  markRunning,
  pathOf,
  pod,
  borrowControlPlane,
  startPostgres,
  startTaintdeck,
  statefulSet,
} from '@taintdeck/lab';
import { mint, outcomeOf } from '@taintdeck/lab/people.test-kit';
import {
  addPool,
  codesOf,
  inSeconds,
  plansOn,
  podsOn,
  podsPath,
  setTaints,
  tainting,
  taintsOn,
  watchEvents,
} from '../plans.test-kit';

let plane;
let postgres;
let server;
const plans = plansOn(() => server);
const { podsIn, populate, untilRunning } = podsOn(() => plane);

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane(), startPostgres()]);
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

const namesOf = (pods) => pods.map((one) => one.pod ?? one.metadata.name).sort();
const tolerating = (fields = {}) => [{ key: 'a', operator: 'Exists', ...fields }];

it('deletes exactly the predicted pods, at the predicted times, and shows them beside the prediction', async () => {
  const timed = (tolerationSeconds) => tolerating({ effect: 'NoExecute', tolerationSeconds });
  await populate('exact', 2, 15, (here, [first, second]) => [
    deployment('web', { ...here, replicas: 3 }),
    budget('web', { ...here, minAvailable: 2 }),
    statefulSet('db', { ...here, replicas: 2, tolerations: timed(3) }),
    daemonSet('agent', here),
    daemonSet('network', { ...here, tolerations: [{ operator: 'Exists' }] }),
    job('import', { ...here, spec: { backoffLimit: 0 } }),
    pod('bare', { ...here, nodeName: first }),
    pod('wrong-value', { ...here, nodeName: first, tolerations: [{ key: 'a', value: 'other' }] }),
    pod('first-match-short', { ...here, nodeName: second, tolerations: [...timed(6), ...tolerating()] }),
    pod('first-match-long', { ...here, nodeName: second, tolerations: [...tolerating(), ...timed(1)] }),
    pod('stays', { ...here, nodeName: second, tolerations: [{ key: 'a', value: 'b' }] }),
  ]);
  const present = await plane.get(podsPath('exact'));
  const { id, impact } = await plans.create(tainting('exact', 'a=b:NoExecute'));
  expect(impact).toMatchObject({
    complete: true,
    counts: { evictions: 11, neverReturn: 4 },
    budgets: [{ cluster: 'lab', namespace: 'exact', name: 'web' }],
    loops: [{ name: 'db', afterSeconds: 3 }],
    daemonSets: [{ name: 'agent', now: 2 }],
  });
  expect(impact.stranded).toContainEqual(expect.objectContaining({ kind: 'Deployment', name: 'web' }));

  const watch = watchEvents(plane, podsPath('exact'), present.metadata.resourceVersion);
  const sentAt = Date.now();
  await plans.apply(id);
  const uids = new Set(present.items.map(({ metadata }) => metadata.uid));
  const deletions = () =>
    watch.events.filter(({ type, object }) => type === 'DELETED' && uids.has(object.metadata.uid));
  await eventually(() => deletions().length >= impact.evictions.length);
  watch.stop();

  expect(namesOf(deletions().map(({ object }) => object))).toEqual(namesOf(impact.evictions));
  // Load can delay a deletion but never hasten one. So: none is early, and each comes before every later one.
  const timeline = deletions().map(({ object, at }) => ({
    predicted: impact.evictions.find(({ pod: name }) => name === object.metadata.name).afterSeconds,
    actual: (at - sentAt) / 1000,
  }));
  expect(timeline.filter(({ predicted, actual }) => actual < predicted)).toEqual([]);
  expect(timeline.map(({ predicted }) => predicted)).toEqual([...Array(8).fill(0), 3, 3, 6]);

  await eventually(async () => {
    const { evicted } = await plans.get(id);
    expect(namesOf(evicted.pods.filter(({ predicted }) => predicted))).toEqual(namesOf(impact.evictions));
  });
  const revert = await plans.do(id, 'revert');
  expect(codesOf(revert.warnings)).toEqual(['revert_pods_stay_deleted', ...Array(4).fill('revert_pod_lost')]);
  expect(revert.impact.gains).toContainEqual(expect.objectContaining({ name: 'web', nodes: 2 }));
  await plans.apply(revert.id);
});

describe('staleness', () => {
  it('ignores a replaced replica and a colleague’s other taint, which is kept', async () => {
    const [name] = await populate('calm', 1, 2, (here) => [deployment('web', { ...here, replicas: 2 })]);
    const { id } = await plans.create(tainting('calm', 'a:NoExecute'));
    await plane.remove(`${podsPath('calm')}/${namesOf(await podsIn('calm'))[0]}`);
    await untilRunning('calm', 2);
    await setTaints(plane, name, 'colleague:PreferNoSchedule');

    expect((await plans.apply(id)).status).toBe('applied');
    expect(await taintsOn(plane, name)).toEqual(['a:NoExecute', 'colleague:PreferNoSchedule']);
  });

  it('refuses for good once the harm has grown, showing how, and a fresh preview is one call', async () => {
    const [nodeName] = await populate('grown', 1, 5, (here) => [deployment('web', { ...here, replicas: 5 })]);
    const here = { namespace: 'grown' };
    const differenceAfter = async (change) => {
      const { id } = await plans.create(tainting('grown', 'a:NoExecute'));
      await change();
      const { body } = await plans.act(id, 'apply');
      expect(body).toMatchObject({ status: 409, code: 'plan_stale' });
      return { id, ...body.details.difference[0] };
    };
    const scaled = await differenceAfter(async () => {
      await plane.patch(pathOf(deployment('web', here)), { spec: { replicas: 6 } });
      await untilRunning('grown', 6);
    });
    expect(scaled).toMatchObject({ evicted: [], evictions: { shown: 5, now: 6 } });
    const guarded = await differenceAfter(() =>
      plane.create(budget('web', here)).then(() => untilRunning('grown', 6)),
    );
    expect(guarded.budgets).toMatchObject([{ name: 'web' }]);
    const newcomer = pod('newcomer', { ...here, nodeName });
    const { id, evicted } = await differenceAfter(() => plane.create(newcomer));
    expect(evicted).toEqual([{ kind: 'Pod', namespace: 'grown', name: 'newcomer' }]);

    await plane.remove(pathOf(newcomer));
    expect(outcomeOf(await plans.act(id, 'apply'))).toBe('409 plan_stale');
    expect((await plans.get(id)).status).toBe('stale');
    expect(await taintsOn(plane, nodeName)).toEqual([]);
    expect(await plans.do(id, 'refresh')).toMatchObject({
      status: 'planned',
      impact: { counts: { evictions: 6 } },
    });
  });
});

describe('a drain', () => {
  const draining = (pool, fields = {}, edit = {}) =>
    tainting(pool, 'a:NoExecute', { strategy: 'drain', ...fields }, edit);
  const guardedWeb = (replicas, minAvailable) => (here) => [
    deployment('web', { ...here, replicas }),
    budget('web', { ...here, minAvailable }),
  ];

  it('never takes a workload below its budget, and ends with NoExecute and no fence', async () => {
    const nodes = await populate('drained', 2, 6, (here) => [
      ...guardedWeb(4, 3)(here),
      daemonSet('agent', here),
    ]);
    const present = await plane.get(podsPath('drained'));
    const watch = watchEvents(plane, podsPath('drained'), present.metadata.resourceVersion);
    await addPool(plane, 'drained-spare');
    const { id, impact } = await plans.create(draining('drained'));
    expect(impact).toMatchObject({ budgets: [], waitsOn: [{ name: 'web' }], counts: { evictions: 6 } });
    expect(watch.events.filter(({ type }) => type === 'DELETED')).toEqual([]);
    await plans.do(id, 'apply');

    // No replacement is ready yet, so only one pod may go.
    await plans.until(id, {
      draining: [{ remaining: 3, waitingOn: Array(3).fill({ reason: { code: 'kube_eviction_blocked' } }) }],
    });
    for (const name of nodes) expect(await taintsOn(plane, name)).toEqual(['a:NoSchedule']);
    await eventually(async () => {
      await markRunning(plane);
      expect(await plans.get(id)).toMatchObject({ status: 'applied', evicted: { count: 6, unpredicted: 0 } });
    });
    watch.stop();
    for (const name of nodes) expect(await taintsOn(plane, name)).toEqual(['a:NoExecute']);

    const ready = new Set();
    const readyAfter = ({ type, object: { metadata, status } }) => {
      const serves = type !== 'DELETED' && !metadata.deletionTimestamp && status.phase === 'Running';
      if (metadata.labels.app === 'web') ready[serves ? 'add' : 'delete'](metadata.uid);
      return ready.size;
    };
    for (const object of present.items) readyAfter({ type: 'ADDED', object });
    expect(Math.min(...watch.events.map(readyAfter))).toBe(3);
  });

  it('keeps the fence and adds no NoExecute at its time limit or a cancel, and can be reverted', async () => {
    const [name] = await populate('stuck', 1, 2, guardedWeb(2, 2));
    const before = namesOf(await podsIn('stuck'));
    const late = await plans.run(draining('stuck', { drainTimeoutSeconds: 1 }));
    expect(late).toMatchObject({
      status: 'failed',
      steps: [{ fenced: true, reason: { code: 'drain_timed_out' } }],
    });
    expect(await taintsOn(plane, name)).toEqual(['a:NoSchedule']);
    await plans.revert(late.id);
    expect(await taintsOn(plane, name)).toEqual([]);

    const { id } = await plans.create(draining('stuck'));
    await plans.do(id, 'apply');
    await plans.until(id, { draining: [{ remaining: 2 }] });
    await plans.do(id, 'cancel');
    const cancelled = await plans.ended(id);
    expect(cancelled).toMatchObject({ status: 'cancelled', steps: [{ status: 'skipped', fenced: true }] });
    expect(cancelled.actions).toContainEqual({ name: 'revert', refusal: null });
    expect(await taintsOn(plane, name)).toEqual(['a:NoSchedule']);
    await plans.revert(id);
    expect([await taintsOn(plane, name), namesOf(await podsIn('stuck'))]).toEqual([[], before]);
  });

  it.each([
    ['bare', (here, nodeName) => pod('late', { ...here, nodeName })],
    ['daemon', (here) => daemonSet('late', { ...here, tolerations: tolerating({ effect: 'NoSchedule' }) })],
  ])('stops rather than delete a %s pod that arrives while it waits', async (pool, latecomer) => {
    const [name] = await populate(pool, 1, 1, guardedWeb(1, 1));
    const { id } = await plans.create(draining(pool));
    await plans.do(id, 'apply');
    await plans.until(id, { draining: [{ remaining: 1 }] });
    await plane.create(latecomer({ namespace: pool, nodeSelector: { pool } }, name));
    await untilRunning(pool, 2);
    await plane.remove(pathOf(budget('web', { namespace: pool })));

    expect(await plans.ended(id)).toMatchObject({
      status: 'stale',
      difference: [{ evicted: [{ name: 'late' }] }],
    });
    expect(await taintsOn(plane, name)).toEqual(['a:NoSchedule']);
    expect(namesOf(await podsIn(pool))).toContainEqual(expect.stringMatching(/^late/));
  });

  it('leaves a fence that a refresh takes over, and that the right to NoExecute can lift', async () => {
    const [name] = await populate('resumed', 1, 1, guardedWeb(1, 1));
    const editor = await mint(server, 'evictor', [{ role: 'editor', effects: ['NoExecute'] }]);
    const late = await plans.run(draining('resumed', { drainTimeoutSeconds: 1 }), editor);
    expect(outcomeOf(await plans.act(late.id, 'revert', undefined, editor))).toBe('201');
    await plane.remove(pathOf(budget('web', { namespace: 'resumed' })));
    await plane.remove(pathOf(deployment('web', { namespace: 'resumed' })));
    await untilRunning('resumed', 0);

    const { id } = await plans.do(late.id, 'refresh', undefined, editor);
    expect((await plans.apply(id, editor)).status).toBe('applied');
    expect(await taintsOn(plane, name)).toEqual(['a:NoExecute']);
    await plans.revert(id);
    expect(await taintsOn(plane, name)).toEqual([]);
  });

  it('that expires can be refreshed again and again, and one extension moves every run’s expiry', async () => {
    const [name] = await populate('again', 1, 1, guardedWeb(1, 1));
    const first = await plans.run(draining('again', { drainTimeoutSeconds: 1, expiresAt: inSeconds(3600) }));
    const second = await plans.apply((await plans.do(first.id, 'refresh')).id);
    expect(outcomeOf(await plans.act(first.id, 'refresh'))).toBe('201');
    await plane.remove(pathOf(budget('web', { namespace: 'again' })));
    await addPool(plane, 'again-spare');
    const third = await plans.apply((await plans.do(second.id, 'refresh')).id);
    expect([third.status, await taintsOn(plane, name)]).toEqual(['applied', ['a:NoExecute']]);

    const { expiresAt } = await eventually(() => plans.do(third.id, 'extend', { expiresAt: inSeconds(1) }));
    expect((await plans.get(first.id)).expiresAt).toBe(expiresAt);
    await eventually(async () => expect(await taintsOn(plane, name)).toEqual([]));
  });

  it('is blocked by a pod that would pass the fence, and not by one that was edited by hand to tolerate it', async () => {
    const tolerations = tolerating({ effect: 'NoSchedule' });
    const [name] = await populate('porous', 1, 2, (here) => [
      statefulSet('sneak', { ...here, tolerations }),
      statefulSet('edited', here),
    ]);
    await plane.patch(`${podsPath('porous')}/edited-0`, [
      { op: 'add', path: '/spec/tolerations/-', value: tolerating({ effect: 'NoSchedule' })[0] },
    ]);
    const plan = await plans.create(draining('porous'));
    expect(plan.blockers).toMatchObject([
      { subject: { name: 'sneak-0' }, reason: { code: 'drain_fence_passed' } },
    ]);
    expect(plan.warnings).toEqual([]);
    expect(outcomeOf(await plans.act(plan.id, 'apply'))).toBe('409 plan_blocked');
    expect(await taintsOn(plane, name)).toEqual([]);
  });

  it('warns of pods under two budgets, which the API server refuses to evict whatever they allow', async () => {
    await populate('double', 1, 2, guardedWeb(2, 0));
    await plane.create(
      budget('second', { namespace: 'double', matchLabels: { app: 'web' }, minAvailable: 0 }),
    );
    expect(await plans.create(draining('double'))).toMatchObject({
      impact: { drainStuck: true },
      warnings: [{ subject: { name: 'web' }, count: 2, reason: { code: 'drain_several_budgets' } }],
    });
    const [{ metadata }] = await podsIn('double');
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: metadata.name } };
    const { body } = await plane.request('POST', `${podsPath('double')}/${metadata.name}/eviction`, eviction);
    expect(body.message).toContain('more than one PodDisruptionBudget');
  });

  it('shows in its preview that the credentials may not evict', async () => {
    await populate('barred', 1, 1, (here) => [deployment('web', here)]);
    await plane.kubectl(
      'create',
      'clusterrole',
      'no-eviction',
      '--verb=get,list,watch,patch',
      '--resource=nodes,pods',
    );
    await plane.kubectl(
      'create',
      'clusterrolebinding',
      'no-eviction',
      '--clusterrole=no-eviction',
      '--user=limited',
    );
    await server.call('POST', '/clusters', {
      name: 'barred',
      kubeconfig: plane.kubeconfigFor({ token: limitedToken }),
    });
    await server.untilLive('barred');
    const { warnings } = await plans.create(draining('barred', {}, { clusters: ['barred'] }));
    expect(warnings).toMatchObject([{ subject: { kind: 'Pod' }, reason: { code: 'kube_forbidden' } }]);
    await server.call('DELETE', '/clusters/barred');
  });
});

it('offers to fence all targets first, so that no replacement is evicted again', async () => {
  const nodes = await populate('hop', 2, 2, (here) => [deployment('web', { ...here, replicas: 2 })]);
  const first = await plans.create(tainting('hop', 'a:NoExecute', { waves: { pauseSeconds: 3600 } }));
  expect(first.impact.reEvicted).toMatchObject([{ name: 'web' }]);
  const { id, impact } = await plans.do(first.id, 'refresh', { fenceFirst: true });
  expect(impact.reEvicted).toEqual([]);

  await plans.do(id, 'apply');
  await plans.until(id, { nextWaveAt: expect.any(String) });
  expect(await Promise.all(nodes.map((name) => taintsOn(plane, name)))).toEqual([
    ['a:NoExecute'],
    ['a:NoSchedule'],
  ]);
});
