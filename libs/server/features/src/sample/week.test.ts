import { sampleFleet, sampleRecords } from '@taintdeck/manifests';
import { isSamplePlan } from '@taintdeck/planning';
import { Previewer } from '@taintdeck/plans';
import { stateOf } from '@taintdeck/scheduling';
import { replay } from './replay/replay';
import { storyOf } from './stories/stories';

const now = new Date('2026-03-01T12:00:00Z');
const names = ['prod-eu', 'prod-us', 'staging'];
const weeks = {};

async function play(sample, flags = {}) {
  const entry = { id: sample.name, name: `sample-${sample.name}`, source: 'sample', status: 'snapshot' };
  const present = sampleRecords(sample);
  const week = await replay(storyOf(sample.name), { entry, present, now }, new Previewer(null, { flags }));
  return { ...week, present: stateOf(present) };
}

beforeAll(async () => {
  for (const sample of sampleFleet(now)) weeks[sample.name] = await play(sample);
}, 120_000);

const planOf = (name, text) => weeks[name].plans.find(({ plan }) => plan.reason.startsWith(text));
const impactOf = ({ clusterPlans }) => clusterPlans[0].preview.impact;
const evictedIn = (changes) =>
  changes.filter(({ type }) => type === 'evictions').flatMap(({ details }) => details.pods);

describe.each(names)('the week of %s', (name) => {
  it('ends in the nodes, workloads and pods of the present', () => {
    const { state, present } = weeks[name];
    const described = ({ nodes, workloads, podsOf }) => ({
      nodes: nodes.map(({ name, uid, labels, taints, unschedulable, ready }) => ({
        ...{ name, uid, labels, unschedulable, ready },
        taints: taints.toSorted((a, b) => `${a.key}${a.effect}`.localeCompare(`${b.key}${b.effect}`)),
      })),
      workloads: workloads.map((workload) => ({
        uid: workload.uid,
        spec: workload.spec,
        pods: podsOf(workload)
          .map((pod) => `${pod.name} ${pod.uid} on ${pod.nodeName} ${pod.terminating}`)
          .sort(),
      })),
    });
    expect(described(state)).toEqual(described(present));
  });

  it('is recorded in order, within seven days', () => {
    const times = weeks[name].changes.map(({ at }) => at);
    expect(times).toEqual(times.toSorted());
    expect(times[0]).toBe('2026-02-22T12:00:00.000Z');
    expect(times.at(-1) < now.toISOString()).toBe(true);
  });

  it('evicts no pod that still runs', () => {
    const { changes, present } = weeks[name];
    const running = present.nodes.flatMap((node) => present.podsOn(node.name)).filter((pod) => pod.ready);
    const evicted = evictedIn(changes).map(({ uid }) => uid);
    expect(evicted).not.toEqual([]);
    expect(running.filter(({ uid }) => evicted.includes(uid))).toEqual([]);
  });

  it('leaves only marked plans, and none with work for a runner', () => {
    for (const { plan, clusterPlans } of weeks[name].plans) {
      expect(isSamplePlan(plan)).toBe(true);
      expect(['applied', 'cancelled', 'awaiting_approval']).toContain(plan.status);
      expect(plan.expiryStatus).not.toBe('scheduled');
      expect(clusterPlans).toMatchObject([{ active: false, watchedSince: null, preview: { blockers: [] } }]);
    }
  });
});

it('has a maintenance in which every node went out, came back, and broke nothing', () => {
  const maintenance = planOf('prod-eu', 'Patch the kernel');
  expect(maintenance.steps.map(({ phase, status }) => `${phase} ${status}`)).toEqual(
    Array(6).fill('done applied'),
  );
  expect(impactOf(maintenance).outages).toEqual([]);
  const evicted = evictedIn(weeks['prod-eu'].changes.filter(({ planId }) => planId === maintenance.plan.id));
  expect(evicted.length).toBeGreaterThanOrEqual(impactOf(maintenance).evictions.length);
  expect(evicted.length).toBeLessThanOrEqual(maintenance.plan.method.maxEvictions);
  const statuses = maintenance.clusterPlans[0].aftermath.workloads.map(({ status }) => status);
  expect(new Set(statuses)).toEqual(new Set(['ready']));
});

it('has an outage that a named outsider caused, which took every pod of ml/inference', () => {
  const { changes, present } = weeks['prod-eu'];
  const outside = changes
    .filter(({ type, keys, planId }) => type === 'taints' && keys.includes('driver-upgrade') && !planId)
    .map(({ id }) => id);
  const sequels = changes.filter(({ refersTo }) => outside.includes(refersTo));
  expect(sequels.filter(({ type }) => type === 'attribution').map(({ actorName }) => actorName)).toEqual(
    Array(6).fill('sample-ml-admin'),
  );
  const { replicas } = present.workload({
    kind: 'Deployment',
    namespace: 'ml',
    name: 'inference',
  }).controller;
  expect(evictedIn(sequels).filter(({ name }) => name.startsWith('inference-'))).toHaveLength(replicas);
});

it('has pods that land on a node after its taint was lifted', () => {
  const { changes, present } = weeks['prod-eu'];
  const landedAfter = (reason, node) => {
    const lift = changes.find(
      ({ planId, name }) => planId === planOf('prod-eu', reason).plan.id && name === node,
    );
    return changes
      .filter(({ refersTo }) => refersTo === lift.id)
      .flatMap(({ details }) => details.workloads ?? []);
  };
  expect(landedAfter('Outage', 'eu-gpu-01').map(({ name }) => name)).toContain('inference');
  const landed = landedAfter('Expiry', 'eu-general-09');
  expect(landed.map(({ name }) => name)).toEqual(expect.arrayContaining(['web', 'cart', 'search']));
  for (const { pod } of landed)
    expect(present.podsOn('eu-general-09').map(({ name }) => name)).toContain(pod);
});

it('bears out the reasons that its people give', () => {
  const dedication = planOf('prod-eu', 'Keep the GPU pool');
  expect(dedication.plan.approval).toMatchObject({ decision: 'approved', by: { name: 'sample-approver' } });
  expect(impactOf(dedication)).toMatchObject({ evictions: [], daemonSets: [{ name: 'log-shipper' }] });
  const rejected = planOf('prod-us', 'Borrow the batch pool');
  expect(impactOf(rejected).outages).toMatchObject([{ name: 'stream-worker', lasting: true }]);
  expect(impactOf(planOf('staging', 'Try NoSchedule')).stranded).toMatchObject([{ name: 'thumbnailer' }]);
});

it('previews the plan that still waits on the pods of the present', () => {
  const { evictions, pending } = impactOf(planOf('prod-eu', 'Retire'));
  const { present } = weeks['prod-eu'];
  expect(pending.map(({ name }) => name)).toEqual(['redis']);
  for (const { node, uid } of evictions) expect(present.podsOn(node).map((pod) => pod.uid)).toContain(uid);
});

it('is the same week on a server that may not write', async () => {
  const { plans } = await play(sampleFleet(now)[2], { readOnly: true });
  expect(plans.map(({ plan }) => plan.status)).toEqual(['applied', 'applied']);
});
