import fc from 'fast-check';
import {
  applyTolerationEdit,
  atOnce,
  drainSteps,
  evictionOf,
  explain,
  formatTaint,
  harmGrowth,
  assessImpact,
  sameTolerations,
  stateAfter,
  subjectKey,
  tolerates,
} from '../index';
import { byPod, names } from './edits.test-kit';
import { editedCluster, toleration, tolerations } from './random-clusters.test-kit';

const holds = (...args) => fc.assert(fc.property(...args), { seed: 4, numRuns: 600 });

/** Goes pod by pod and node by node, with no classes, caches or overlay. */
function oracle(state, edit) {
  const nodeAfter = (node) => ({ ...node, ...edit.nodes.find(({ name }) => name === node.name) });
  const expected = { evictions: {}, rescued: [], stranded: [], gains: {} };
  for (const before of state.workloads) {
    const list = edit.workloads.find(({ subject }) => subject.name === before.name)?.tolerations;
    const after = { ...before, spec: { ...before.spec, tolerations: list ?? before.spec.tolerations } };
    const had = state.nodes.filter((node) => explain(state, before, node).schedulable);
    const has = state.nodes.filter((node) => explain(state, after, nodeAfter(node)).schedulable);
    const gained = has.filter((node) => !had.includes(node)).length;
    if (had.length > 0 && has.length === 0) expected.stranded.push(before.name);
    if (gained > 0) expected.gains[before.name] = gained;

    const rolls =
      !sameTolerations(before.spec.tolerations, after.spec.tolerations) &&
      before.controller?.updateStrategy === 'RollingUpdate';
    for (const pod of state.podsOf(before)) {
      const node = state.node(pod.nodeName);
      const { taints } = nodeAfter(node);
      const own = before.kind === 'Pod' ? after.spec.tolerations : pod.spec.tolerations;
      const { afterSeconds: timer, taint: starter } = evictionOf(node.taints, pod.spec.tolerations);
      if (timer === 0 || explain(state, before, node).daemonSet?.shouldContinueRunning === false) continue;
      const daemon = explain(state, after, nodeAfter(node)).daemonSet;
      const disowned = daemon && !(rolls ? daemon.shouldRun : daemon.shouldContinueRunning);
      const exposed = taints.some(
        (taint) => taint.effect === 'NoExecute' && !own.some((each) => tolerates(each, taint)),
      );
      const next = evictionOf(taints, own).afterSeconds;
      if (disowned || exposed) expected.evictions[pod.name] = 0;
      else if (timer === null && next !== null) expected.evictions[pod.name] = next;
      else if (timer !== null && next === null) expected.rescued.push(pod.name);
      else if (timer !== null && !taints.map(formatTaint).includes(formatTaint(starter)))
        expected.evictions[pod.name] = timer;
    }
  }
  return expected;
}

describe('the impact of any edit', () => {
  it('equals what a plain walk over every pod and node finds', () => {
    const seen = new Set();
    holds(editedCluster, ({ state, edit }) => {
      const impact = assessImpact(state, edit);
      const found = {
        evictions: byPod(impact),
        rescued: names(impact.rescued),
        stranded: names(impact.stranded).sort(),
        gains: Object.fromEntries(impact.gains.map(({ name, nodes }) => [name, nodes])),
      };
      expect(found).toEqual(oracle(state, edit));
      for (const [name, items] of Object.entries(found)) if (Object.keys(items).length > 0) seen.add(name);
    });
    expect(seen.size).toBe(4);
  });

  it('is nothing when the edit changes nothing, and so nothing the second time', () => {
    holds(editedCluster, ({ state, edit }) => {
      const { complete, ...lists } = assessImpact(stateAfter(state, edit), edit);
      expect([complete, Object.values(lists).flat()]).toEqual([true, []]);
    });
  });

  it('has not grown when judged twice, and a drain moves just the pods that it says', () => {
    holds(editedCluster, ({ state, edit }) => {
      const drained = assessImpact(state, { ...edit, strategy: 'drain' });
      expect(harmGrowth(assessImpact(state, edit), drained)).toBeNull();
      const moved = drained.evictions.filter(({ cause }) => cause === 'drain');
      expect(names(atOnce(drainSteps(state, edit)).pods).sort()).toEqual(names(moved).sort());
      expect(moved.filter(({ workload }) => subjectKey(workload).startsWith('DaemonSet'))).toEqual([]);
    });
  });
});

describe('any added toleration', () => {
  it('gives at least its own time for every taint that it matches, and is added once', () => {
    const taints = ['a', 'b'].flatMap((key) =>
      ['x', 'y'].map((value) => ({ key, value, effect: 'NoExecute' })),
    );
    const time = (taint, list) => evictionOf([taint], list).afterSeconds ?? Infinity;
    holds(tolerations, toleration, (before, added) => {
      const after = applyTolerationEdit(before, { add: [added] });
      expect(applyTolerationEdit(after, { add: [added] })).toEqual(after);
      if (after.length === before.length) return;
      for (const taint of taints.filter((each) => tolerates(added, each))) {
        expect(time(taint, after)).toBeGreaterThanOrEqual(time(taint, [added]));
      }
      expect(applyTolerationEdit(after, { remove: [added] })).toEqual(before);
    });
  });
});
