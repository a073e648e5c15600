import {
  budget,
  deployment,
  eventually,
  markRunning,
  node,
  pathOf,
  pod,
  runTaintdeck,
  serverToken,
  borrowControlPlane,
  startPostgres,
  startTaintdeck,
  statefulSet,
} from '@taintdeck/lab';
import pg from 'pg';
import { mint, outcomeOf } from '@taintdeck/lab/people.test-kit';
import { addPool, inSeconds, plansOn, podsOn, setTaints, tainting, taintsOn } from '../plans.test-kit';

let plane, postgres, server, databaseUrl;
const plans = plansOn(() => server);
const { podsIn, populate, untilRunning } = podsOn(() => plane);

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane(), startPostgres()]);
  databaseUrl = await postgres.createDatabase();
  server = await startTaintdeck({ databaseUrl, kubeconfigs: [plane.kubeconfigPath] });
  await server.untilLive('lab');
});

afterAll(async () => {
  await server?.stop();
  await Promise.all([plane?.stop(), postgres?.dispose()]);
});

const cli = async (...args) =>
  (await runTaintdeck(args, { env: { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: serverToken } })).stdout;

/** The scheduler has tried these, and given up. */
const unschedulableIn = async (namespace) =>
  (await podsIn(namespace)).filter(({ status }) =>
    status.conditions?.some(({ reason }) => reason === 'Unschedulable'),
  );

async function sql(text, values) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  return client.query(text, values).finally(() => client.end());
}

/** A claim that is bound to a disk of one node. */
function localClaim(namespace, name, nodeName) {
  const shared = { accessModes: ['ReadWriteOnce'], storageClassName: 'local' };
  const matchExpressions = [{ key: 'kubernetes.io/hostname', operator: 'In', values: [nodeName] }];
  const annotations = { 'pv.kubernetes.io/bind-completed': 'yes' };
  const volume = {
    ...shared,
    capacity: { storage: '1Gi' },
    local: { path: '/mnt/disk' },
    claimRef: { namespace, name },
    nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions }] } },
  };
  const claim = { ...shared, volumeName: name, resources: { requests: { storage: '1Gi' } } };
  return [
    { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name }, spec: volume },
    {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { namespace, name, annotations },
      spec: claim,
    },
  ];
}

it('predicts that a StatefulSet on a local volume stays down, and keeps what became of each workload', async () => {
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: claim }];
  await populate('disk', 1, 2, (here, [name]) => [
    ...localClaim('disk', 'data-redis-0', name),
    statefulSet('redis', { ...here, spec: { volumeClaimTemplates } }),
    deployment('web', here),
  ]);
  await addPool(plane, 'disk-spare');
  const { id, impact, aftermath } = await plans.create(
    tainting('disk', 'a:NoExecute', { strategy: 'drain' }),
  );
  const redis = { cluster: 'lab', kind: 'StatefulSet', namespace: 'disk', name: 'redis' };
  expect(aftermath).toEqual([]);
  expect(impact).toMatchObject({
    complete: true,
    counts: { pending: 1, outages: 2 },
    workloads: [
      { name: 'redis', harm: 'down', fate: 'no-node', readyAfter: 0 },
      { name: 'web', harm: 'briefly-down', readyAfter: 1, destinations: [{ pool: 'disk-spare', pods: 1 }] },
    ],
  });
  expect(impact.pending).toEqual([{ ...redis, pods: 1, certain: true, reasons: expect.any(Array) }]);
  expect(impact.pending[0].reasons.map(({ message }) => message).join()).toMatch(/volume/i);
  expect(impact.outages).toContainEqual(redis);
  expect(impact.flows).toEqual([
    { cluster: 'lab', from: 'disk', outcome: 'pending', to: null, pods: 1 },
    { cluster: 'lab', from: 'disk', outcome: 'moved', to: 'disk-spare', pods: 1 },
  ]);
  expect(impact.room.filter(({ changes }) => changes)).toMatchObject([
    {
      pool: 'disk',
      before: { pods: { requested: 2 } },
      after: { openNodes: 0, pods: { requested: 0, free: 0 } },
    },
    { pool: 'disk-spare', before: { pods: { requested: 0 } }, after: { pods: { requested: 1 } } },
  ]);

  expect((await plans.apply(id)).status).toBe('applied');
  const stillPending = { name: 'redis', status: 'pending', ready: 0, pending: 1 };
  await plans.until(id, { aftermath: [{ workloads: [stillPending, { name: 'web', status: 'starting' }] }] });
  await markRunning(plane);
  const workloads = [stillPending, { name: 'web', status: 'ready', ready: 1, why: null }];
  const seen = await plans.until(id, { aftermath: [{ settled: false, workloads }] });
  expect(seen.aftermath[0].workloads[0].why.message).toMatch(/volume/i);
  await eventually(async () => expect(await unschedulableIn('disk')).toHaveLength(1));
  expect(await cli('plans', 'show', id)).toMatch(
    /^2 workloads will be down \(1 of them briefly\)[^]*StatefulSet disk\/redis +1 -> 0 ready +0 ready +1 still Pending/m,
  );

  const stranger = await mint(server, 'stranger', [{ role: 'viewer', namespaces: ['other'] }]);
  const limited = await plans.get(id, stranger);
  expect(limited).toMatchObject({
    impact: { hidden: { pending: 1, outages: 2 }, flows: [] },
    aftermath: [{ workloads: [], hidden: 2 }],
  });
  expect(limited.impact.room[0]).toMatchObject({
    pool: 'disk',
    before: { pods: null },
    after: { pods: null },
  });
  expect(JSON.stringify(limited)).not.toContain('redis');

  // The revert brings the pod back, and that is not this plan's result.
  await plans.revert(id);
  await untilRunning('disk', 2);
  await plans.until(id, { aftermath: [{ settled: true, workloads }] });
});

it('predicts the Pending pods of a tainted zone under spread, in waves that do not go stale through them', async () => {
  const zone = 'topology.kubernetes.io/zone';
  for (const name of ['a1', 'a2', 'b1', 'c1']) {
    const labels = { pool: name.startsWith('a') ? 'zoned' : 'zoned-spare', [zone]: name[0] };
    await plane.create(
      node(`zoned-${name}`, { labels, allocatable: { pods: name.startsWith('a') ? '1' : '9' } }),
    );
  }
  const spread = { maxSkew: 1, topologyKey: zone, whenUnsatisfiable: 'DoNotSchedule' };
  const podSpec = {
    topologySpreadConstraints: [{ ...spread, labelSelector: { matchLabels: { app: 'web' } } }],
  };
  await populate('zoned', 0, 6, (here) => [deployment('web', { ...here, replicas: 6, podSpec })]);
  const waves = { size: 1, pauseSeconds: 2 };
  const { id, impact } = await plans.create(tainting('zoned', 'a:NoExecute', { waves, fenceFirst: true }));
  expect(impact).toMatchObject({
    counts: { evictions: 2, pending: 2, outages: 0 },
    pending: [{ name: 'web', pods: 2, certain: true }],
    workloads: [{ harm: 'degraded', readyBefore: 6, readyAfter: 4 }],
  });

  expect(await plans.apply(id)).toMatchObject({ status: 'applied', waveCount: 2 });
  await eventually(async () => expect(await unschedulableIn('zoned')).toHaveLength(2));
  await plans.until(id, { aftermath: [{ workloads: [{ status: 'pending', pending: 2, ready: 4 }] }] });
});

it('goes stale when the room for the replacements has gone, and shows the difference', async () => {
  const [name] = await populate('full', 1, 1, (here) => [
    deployment('web', { ...here, requests: { cpu: '9' } }),
  ]);
  const [spare] = await addPool(plane, 'full-spare');
  const { id, impact } = await plans.create(tainting('full', 'a:NoExecute'));
  expect(impact.counts).toMatchObject({ pending: 0, outages: 1 });
  await plane.create(pod('hog', { namespace: 'full', nodeName: spare, requests: { cpu: '9' } }));

  const web = [{ kind: 'Deployment', namespace: 'full', name: 'web' }];
  expect((await plans.act(id, 'apply')).body).toMatchObject({
    code: 'plan_stale',
    details: { difference: [{ pending: web, outages: web, evicted: [], evictions: null }] },
  });
  expect(await taintsOn(plane, name)).toEqual([]);
});

it('asks for approval by Pending pods and outages, and where they could not be judged', async () => {
  await populate('asked', 1, 1, (here) => [deployment('web', here)]);
  await cli('approval-rules', 'add', 'Down', '--outages-over', '0');
  await server.call('POST', '/approval-rules', { name: 'Pending', pendingOver: 0 });
  const rulesMetBy = async (spec) =>
    (await plans.create(tainting('asked', spec))).approvalReasons.map(({ params }) => params.name);
  try {
    expect(await rulesMetBy('a:NoSchedule')).toEqual([]);
    expect(await rulesMetBy('a:NoExecute')).toEqual(['Down', 'Pending']);
    await addPool(plane, 'asked-spare');
    expect(await rulesMetBy('a:NoExecute')).toEqual(['Down']);
    await plane.create(budget('web', { namespace: 'asked' }));
    await untilRunning('asked', 1);
    expect(await plans.create(tainting('asked', 'a:NoExecute', { strategy: 'drain' }))).toMatchObject({
      impact: { drainStuck: true, outages: [] },
      approvalReasons: [{ params: { name: 'Down' } }],
    });
    const podSpec = { schedulerName: 'other' };
    await plane.create(statefulSet('odd', { namespace: 'asked', podSpec }));
    const binding = { metadata: { name: 'odd-0' }, target: { name: 'asked-1' } };
    const bind = () => plane.request('POST', '/api/v1/namespaces/asked/pods/odd-0/binding', binding);
    await eventually(async () => (await bind()).status === 201);
    await untilRunning('asked', 2);
    const { id, impact } = await plans.create(tainting('asked', 'a:NoExecute'));
    expect(impact).toMatchObject({ complete: false, notJudged: [{ name: 'odd' }], counts: { pending: 0 } });
    expect(await rulesMetBy('a:NoExecute')).toEqual(['Down', 'Pending']);
    expect(outcomeOf(await plans.act(id, 'apply'))).toBe('409 approval_required');
  } finally {
    const { items } = await server.call('GET', '/approval-rules');
    for (const rule of items) await server.call('DELETE', `/approval-rules/${rule.id}`);
  }
});

it('says that one unready replica under maxUnavailable 1 blocks a drain, as the API server then does', async () => {
  const [name] = await populate('guarded', 1, 1, (here) => [
    statefulSet('web', here),
    budget('web', { ...here, maxUnavailable: 1 }),
  ]);
  await addPool(plane, 'guarded-spare');
  const path = '/api/v1/namespaces/guarded/pods/web-0';
  await plane.patch(`${path}/status`, { status: { conditions: [{ type: 'Ready', status: 'False' }] } });
  await eventually(
    async () =>
      (await plane.get(pathOf(budget('web', { namespace: 'guarded' })))).status.currentHealthy === 0,
  );
  const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: 'web-0' } };
  expect((await plane.request('POST', `${path}/eviction`, eviction)).status).toBe(429);

  const plan = await plans.create(
    tainting('guarded', 'a:NoExecute', { strategy: 'drain', drainTimeoutSeconds: 1 }),
  );
  expect(plan.impact).toMatchObject({
    drainStuck: true,
    waitsOn: [{ name: 'web', stuck: { message: expect.any(String) } }],
  });
  expect(await cli('plans', 'show', plan.id)).toMatch(/^The drain can never finish\./m);
  expect(await plans.apply(plan.id)).toMatchObject({ steps: [{ reason: { code: 'drain_timed_out' } }] });
  expect(await taintsOn(plane, name)).toEqual(['a:NoSchedule']);
});

it('lets an expiry lift its taint although a timer runs on, whatever the approval rules', async () => {
  const tolerations = ['a', 'b'].map((key) => ({ key, effect: 'NoExecute', tolerationSeconds: 3600 }));
  const [name] = await populate('timed', 1, 1, (here) => [deployment('web', { ...here, tolerations })]);
  const { id } = await plans.run(tainting('timed', 'a:NoExecute', { expiresAt: inSeconds(3600) }));
  await setTaints(plane, name, 'a:NoExecute', 'b:NoExecute');
  const rule = await server.call('POST', '/approval-rules', { name: 'Any eviction', evictionsOver: 0 });
  try {
    const revert = await plans.do(id, 'revert');
    expect(revert).toMatchObject({ status: 'planned', impact: { evictions: [{ cause: 'running-timer' }] } });
    await plans.do(id, 'extend', { expiresAt: inSeconds(2) });
    const { expiry } = await plans.until(id, { expiry: { status: 'started' } });
    expect((await plans.ended(expiry.planId)).status).toBe('applied');
    expect(await taintsOn(plane, name)).toEqual(['b:NoExecute']);
  } finally {
    await server.call('DELETE', `/approval-rules/${rule.id}`);
  }
});

it('opens a plan of the last release as not judged, and does not apply it into an outage', async () => {
  await populate('old', 1, 1, (here) => [deployment('web', here)]);
  const { id } = await plans.create(tainting('old', 'a:NoExecute'));
  await sql(
    `UPDATE plan_parts SET summary = summary - 'outcomes',
      preview = (preview::jsonb #- '{impact,flows}' #- '{impact,room}')::text WHERE plan_id = $1`,
    [id],
  );
  expect((await plans.get(id)).impact).toMatchObject({
    flows: null,
    room: null,
    outcomes: { counts: { moves: 0 } },
  });
  expect((await server.call('GET', '/plans')).items[0]).toMatchObject({ id, impact: { outcomes: null } });
  expect(await cli('plans', 'show', id)).toMatch(/^1 workload will be down[^]*Deployment old\/web/m);

  const added = ['workloads', 'pending', 'outages', 'notJudged', 'displaced', 'mayBeDescheduled'];
  await sql(
    `UPDATE plan_parts SET
      preview = jsonb_set(preview::jsonb, '{impact}', (preview::jsonb -> 'impact') - $2::text[])::text,
      summary = (summary - 'drainStuck') #- '{counts,0,pending}' #- '{counts,0,outages}'
    WHERE plan_id = $1`,
    [id, added],
  );
  const counts = { evictions: 1, pending: null, outages: null };
  expect((await plans.get(id)).impact).toMatchObject({
    counts,
    notJudged: [{ name: 'web', pods: 1, reasons: [{ code: 'impact_not_simulated' }] }],
  });
  expect((await server.call('GET', '/plans')).items[0]).toMatchObject({ id, impact: { counts } });
  expect(await cli('plans', 'show', id)).toContain('Whether they come back was not judged.');
  expect((await plans.act(id, 'apply')).body.details.difference).toMatchObject([
    { outages: [{ name: 'web' }] },
  ]);

  await sql(`UPDATE plan_parts SET growth = growth - 'pending' - 'outages' WHERE plan_id = $1`, [id]);
  await sql('UPDATE plans SET applied_at = now() WHERE id = $1', [id]);
  expect(await plans.get(id)).toMatchObject({
    difference: [{ pending: [], outages: [] }],
    aftermath: [{ asOf: null, settled: true, unknown: { code: 'aftermath_not_recorded' } }],
  });
});
