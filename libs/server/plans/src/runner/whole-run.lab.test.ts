import { setTimeout as sleep } from 'node:timers/promises';
import {
  borrowControlPlane,
  boundClaim,
  budget,
  daemonSet,
  deployment,
  eventually,
  startKubelets,
  startPostgres,
  startTaintdeck,
  statefulSet,
} from '@taintdeck/lab';
import fc from 'fast-check';
import { cordonsOf, evacuating, inPhase, poolsOn, zoneLabel } from '../maintenance.test-kit';
import { plansOn, statusesOf } from '../plans.test-kit';

let plane;
let postgres;
let server;
let kubelets;
let nodes;
let daemons;
const plans = plansOn(() => server);
const pools = poolsOn(() => plane);
const podCount = 30 + 9 + 6 + 3 + 2 + 1;
const long = { timeoutMs: 500_000, intervalMs: 300 };
const rolling = { batch: 3, holdSeconds: 0 };

const of = (app) => ({ labelSelector: { matchLabels: { app } } });
const apart = (app, topologyKey) => ({
  podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ ...of(app), topologyKey }] },
});
const daemonUids = async () =>
  (await pools.podsOf('fleet'))
    .filter(({ metadata }) => metadata.labels.app === 'logs')
    .map(({ metadata }) => metadata.uid);

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane(), startPostgres()]);
  server = await startTaintdeck({
    databaseUrl: await postgres.createDatabase(),
    kubeconfigs: [plane.kubeconfigPath],
  });
  kubelets = startKubelets(plane, 300, 1500);
  const spread = { ...of('web'), maxSkew: 1, topologyKey: zoneLabel, whenUnsatisfiable: 'DoNotSchedule' };
  const onDisk = { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] };
  nodes = await pools.create('fleet', 30, {
    zones: 3,
    pods: podCount,
    objects: (placed) => [
      ...boundClaim('data', { ...placed, reachableFrom: { 'kubernetes.io/hostname': ['fleet-5'] } }),
      daemonSet('logs', placed),
      deployment('web', { ...placed, replicas: 9, podSpec: { topologySpreadConstraints: [spread] } }),
      budget('web', { ...placed, maxUnavailable: 2 }),
      deployment('api', { ...placed, replicas: 6, affinity: apart('api', 'kubernetes.io/hostname') }),
      budget('api', { ...placed, minAvailable: 5 }),
      // These two have no budget: only the choice of batches and the pace keep them up.
      statefulSet('etcd', { ...placed, replicas: 3, affinity: apart('etcd', 'kubernetes.io/hostname') }),
      deployment('pair', { ...placed, replicas: 2 }),
      statefulSet('redis', { ...placed, podSpec: onDisk }),
    ],
  });
  daemons = await daemonUids();
  await server.untilLive('lab');
}, 300_000);

afterAll(async () => {
  await Promise.all([server?.stop(), kubelets?.stop()]);
  await Promise.all([plane?.stop(), postgres?.dispose()]);
});

async function expectNoHarm(verdict) {
  const { fewestReady, mostOut, mostZones, readyAtBatchStart } = verdict;
  expect({ mostOut, mostZones }).toEqual({ mostOut: 3, mostZones: 1 });
  const floors = { logs: 30, web: 7, api: 5, etcd: 2, pair: 1 };
  expect(Object.keys(floors).filter((app) => !(fewestReady[app] >= floors[app]))).toEqual([]);
  expect(new Set(readyAtBatchStart)).toEqual(new Set([podCount]));
  expect(await pools.cordoned('fleet')).toEqual([]);
  expect(await daemonUids()).toEqual(daemons);
}

it('takes 30 nodes out and back with no outage but the predicted one, though it is killed again and again', async () => {
  const plan = await plans.create(evacuating('fleet', { rolling }));
  expect(plan).toMatchObject({
    blockers: [],
    impact: { complete: true, outages: [{ name: 'redis' }], pending: [{ name: 'redis' }], budgets: [] },
    rehearsal: {
      largestBatch: 3,
      unavoidable: [{ name: 'redis', node: 'fleet-5', reason: { code: 'unavoidable_no_other_node' } }],
    },
  });
  expect(plan.maxEvictions).toBeGreaterThan(plan.rehearsal.evictions);
  const verdict = await pools.witness('fleet');
  await plans.do(plan.id, 'apply');

  const delays = fc.sample(fc.noBias(fc.integer({ min: 0, max: 1200 })), { seed: 16, numRuns: 5 });
  for (const [index, phase] of ['emptying', 'returning', 'emptying', 'emptying', 'returning'].entries()) {
    await eventually(
      async () => {
        const now = await plans.get(plan.id);
        return now.status !== 'applying' || (now.wave > index && inPhase(now, phase).length > 0);
      },
      { ...long, intervalMs: 100 },
    );
    await sleep(delays[index]);
    await server.stop('SIGKILL');
    server = await server.startAgain();
  }
  await eventually(
    async () => (await server.call('GET', `/plans/${plan.id}/summary`)).status !== 'applying',
    long,
  );

  const ended = await plans.get(plan.id);
  expect(ended).toMatchObject({ status: 'applied', outcome: null, progress: { applied: 30 }, actions: [] });
  expect(inPhase(ended, 'done')).toHaveLength(30);
  const seen = await verdict();
  await expectNoHarm(seen);
  expect(seen.fewestReady.redis).toBe(0);
  expect(seen.taken.toSorted()).toEqual(nodes.toSorted());
  expect(ended.evicted.count).toBeGreaterThanOrEqual(podCount - 30);
  for (const name of nodes)
    expect(await cordonsOf(plans, name)).toEqual([`cordon by ${plan.id}`, `uncordon by ${plan.id}`]);
}, 900_000);

it('gives every node back at a cancel, also when it is killed straight after', async () => {
  await pools.untilReady('fleet', podCount);
  const { id } = await plans.create(evacuating('fleet', { rolling: { batch: 3, until: 'released' } }));
  await plans.do(id, 'apply');
  await eventually(async () => inPhase(await plans.get(id), 'out').length > 0, long);
  const cancelled = server.request('POST', `/plans/${id}/cancel`).catch(() => undefined);
  await eventually(async () => (await server.call('GET', `/plans/${id}/summary`)).outcome, {
    intervalMs: 10,
  });
  await server.stop('SIGKILL');
  await cancelled;
  expect(await pools.cordoned('fleet')).not.toEqual([]);
  server = await server.startAgain();

  const ended = await plans.ended(id);
  expect([ended.status, ...new Set(statusesOf(ended))]).toEqual(['cancelled', 'skipped']);
  expect(await pools.cordoned('fleet')).toEqual([]);
}, 300_000);
