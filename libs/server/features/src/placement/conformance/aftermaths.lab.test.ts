import * as lab from '@taintdeck/lab';
import { assessImpact } from '@taintdeck/scheduling';
import { maintenance, priorityClasses, scenarios } from './random-scenarios.test-kit';
import { inParallel, nameOf, report, scale, testTimeout } from './seeded.test-kit';
import { firstUnplaced, isBound, isWorkload, podsOf, startSettling } from './settling.test-kit';
import { stateOfObjects, storedObjects } from '@taintdeck/kube/state-of-objects.test-kit';

const cases = scenarios(40 * scale);
let outcomes;

beforeAll(async () => {
  const plane = await lab.borrowControlPlane({ scheduler: false });
  let cluster;
  try {
    const objects = [...priorityClasses, ...cases.flatMap((each) => each.objects)];
    for (const wave of [objects.filter((object) => !isWorkload(object)), objects.filter(isWorkload)])
      await inParallel(wave, (object) => plane.create(object));
    cluster = await startSettling(plane);
    await shrinkToWhatFits(plane, cluster);
    const before = await storedObjects(plane);
    for (const { event, targets } of cases) {
      const taint = (path) => plane.patch(path, { spec: { taints: [maintenance] } });
      await inParallel(
        targets.map((name) => `/api/v1/nodes/${name}`),
        event === 'taint' ? taint : (path) => plane.remove(path),
      );
    }
    const after = await cluster.settle();
    outcomes = cases.flatMap((scenario) => outcomesOf(scenario, before, after));
  } finally {
    await cluster?.stop();
    await plane.stop();
  }
}, 2 * testTimeout);

/** With no pod Pending beforehand, each one that is Pending afterwards is a replacement. */
async function shrinkToWhatFits(plane, cluster) {
  for (;;) {
    const pods = await cluster.settle();
    if (pods.every(isBound)) return;
    await inParallel(await storedObjects(plane, ['Deployment', 'StatefulSet']), async (workload) => {
      const own = podsOf(pods, workload);
      const replicas =
        workload.kind === 'Deployment' ? own.filter(isBound).length : firstUnplaced(workload, own);
      if (replicas === workload.spec.replicas) return;
      await plane.patch(lab.pathOf(workload), { spec: { replicas } });
      // An ordered StatefulSet does not shrink past a second pod that is not Ready.
      if (workload.spec.podManagementPolicy === 'OrderedReady')
        for (const pod of own) if (!isBound(pod)) await plane.remove(lab.pathOf(pod));
    });
  }
}

/** For each workload of a scenario, what the engine said beforehand and what happened. */
function outcomesOf({ name, event, targets }, before, after) {
  const objects = before.filter(({ kind, metadata }) =>
    kind === 'Node' ? metadata.labels.scenario === name : (metadata.namespace ?? name) === name,
  );
  const tainted = targets.map((node) => ({ name: node, taints: [maintenance], unschedulable: false }));
  const edit = event === 'taint' ? { nodes: tainted } : { nodes: [], without: targets };
  const impact = assessImpact(stateOfObjects(objects), { workloads: [], ...edit });
  const remaining = new Set(after.map(({ metadata }) => metadata.uid));
  return objects.filter(isWorkload).map((workload) => {
    const isOwn = (entry) => entry.name === nameOf(workload);
    const gone = podsOf(objects, workload).filter(({ metadata }) => !remaining.has(metadata.uid));
    const isEvicted = ({ spec }) =>
      targets.includes(spec.nodeName) &&
      (event === 'deletion' || !spec.tolerations.some(({ key }) => key === maintenance.key));
    const placed = podsOf(after, workload).filter(isBound).map(nameOf);
    return {
      what: `${workload.kind} ${name}/${nameOf(workload)} after a ${event}`,
      event,
      keepsNames: workload.kind === 'StatefulSet',
      said: {
        complete: impact.complete,
        evictions: impact.evictions
          .filter((each) => isOwn(each.workload))
          .map(({ pod, fate }) => ({ pod, fate })),
        pending: impact.pending.find(isOwn),
        outage: impact.outages.find(isOwn),
        displaces:
          impact.displaced.length > 0 ||
          impact.pending.some(({ reasons }) => reasons.some(({ code }) => code === 'pending_may_preempt')),
      },
      real: {
        evicted: gone.filter(isEvicted).map(nameOf),
        // Their replacements may be Pending too, which `pending` does not count.
        preempted: gone.filter((pod) => !isEvicted(pod)).length,
        placed,
        pending: podsOf(after, workload).length - placed.length,
        // With the pods that an ordered StatefulSet has not created, which may or may not have found a node.
        unplaced: workload.spec.replicas - placed.length,
      },
    };
  });
}

const withFate = (said, wanted) => said.evictions.filter(({ fate }) => fate === wanted).map(({ pod }) => pod);

/** Fails unless the claim is made of some workloads after each kind of event, and holds for them all. */
function expectOf(isClaimed, holds) {
  const claimed = outcomes.filter(isClaimed);
  expect(claimed.filter((outcome) => !holds(outcome))).toEqual([]);
  expect(new Set(claimed.map(({ event }) => event))).toEqual(new Set(['taint', 'deletion']));
}

describe('the preview against what real controllers and the scheduler then do', () => {
  it('names the pods that go', () => {
    expectOf(
      ({ said, real }) => said.evictions.length + real.evicted.length > 0,
      ({ said, real }) =>
        said.complete &&
        String(said.evictions.map(({ pod }) => pod).sort()) === String(real.evicted.toSorted()),
    );
  });

  it('calls no pod replaced that stays Pending', () => {
    expectOf(
      ({ said }) => withFate(said, 'replaced').length > 0,
      ({ said, real, keepsNames }) =>
        keepsNames
          ? withFate(said, 'replaced').every((pod) => real.placed.includes(pod))
          : real.pending - real.preempted <= said.evictions.length - withFate(said, 'replaced').length,
    );
  });

  it('calls nothing certain that turns out false', () => {
    expectOf(
      ({ said }) => said.pending?.certain,
      ({ said, real }) =>
        real.unplaced >= said.pending.pods && real.pending - real.preempted <= said.pending.pods,
    );
    expectOf(
      ({ said }) => withFate(said, 'no-node').length > 0,
      ({ said, real, keepsNames }) =>
        keepsNames
          ? withFate(said, 'no-node').every((pod) => !real.placed.includes(pod))
          : real.unplaced >= withFate(said, 'no-node').length,
    );
  });

  it('bounds how many pods find no node', () => {
    expectOf(
      ({ said, real }) => said.pending || real.unplaced > 0,
      ({ said, real }) =>
        real.unplaced >= (said.pending?.atLeast ?? 0) &&
        real.pending - real.preempted <= (said.pending?.atMost ?? 0),
    );
    const unsure = outcomes.filter(({ said }) => withFate(said, 'may-stay-pending').length > 0);
    const count = (test) => outcomes.filter(test).length;
    report([
      `${count(({ real }) => real.evicted.length > 0)} workloads of ${cases.length} clusters lost pods.`,
      `${count(({ said }) => said.evictions.length > 0 && !said.pending)} were called replaced.`,
      `${count(({ said }) => said.pending?.certain)} were called certain to keep pods Pending.`,
      `${unsure.length} might, and ${unsure.filter(({ real }) => real.unplaced === 0).length} of those were placed whole.`,
      `${count(({ real }) => real.preempted > 0)} had pods preempted.`,
    ]);
  });

  it('foresees each workload that is left with no pod', () => {
    expectOf(
      ({ real }) => real.evicted.length > 0 && real.placed.length === 0 && real.preempted === 0,
      ({ said }) => said.outage?.lasting,
    );
  });

  it('warns of preemption wherever it happens', () => {
    const victims = outcomes.filter(({ real }) => real.preempted > 0);
    expect(victims.filter(({ said }) => !said.displaces)).toEqual([]);
    expect(victims).not.toEqual([]);
  });
});
