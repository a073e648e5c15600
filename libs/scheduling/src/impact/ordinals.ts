import { groupBy } from '../group-by';
import type { ClusterState, PodRecord } from '../model';
import { ordinalOf } from '../occupancy/incoming-pod';
import { isRunning } from '../pod-facts';
import type { Steps } from '../steps';
import type { Casualty } from './fates';
import type { PodFate } from './impact-model';
import { readyAmong } from './readiness';

/** An `OrderedReady` StatefulSet makes a pod again only once every lower ordinal is Ready. */
export function* heldBack(
  state: ClusterState,
  casualties: readonly Casualty[],
): Steps<Map<PodRecord, PodFate>> {
  const held = new Map<PodRecord, PodFate>();
  const ordered = casualties.filter(
    ({ pod }) => pod.owner?.kind === 'StatefulSet' && state.controllerOf(pod)?.statefulSet?.ordered,
  );
  for (const own of groupBy(ordered, ({ pod }) => `${pod.namespace}/${pod.owner?.name ?? ''}`).values()) {
    yield;
    const [{ workload, pod: first }] = own;
    const fates = new Map(own.map(({ pod, fate }) => [pod.uid, fate]));
    const pods = state.podsOf(workload).filter(({ owner }) => owner?.name === first.owner?.name);
    const ready = new Set(readyAmong(pods));
    let expected = state.controllerOf(first)?.statefulSet?.firstOrdinal ?? 0;
    let holding: PodFate | undefined;
    for (const pod of pods.sort((a, b) => ordinalOf(a) - ordinalOf(b))) {
      const fate = fates.get(pod.uid);
      // A file may simply leave a pod out.
      if (ordinalOf(pod) !== expected++ && pod.resourceVersion !== '') holding = 'held-back';
      if (holding && (fate === 'replaced' || (fate === 'may-stay-pending' && holding === 'held-back')))
        held.set(pod, holding);
      if (fate === 'may-stay-pending' || fate === 'not-judged') holding ??= fate;
      else if (fate ? fate !== 'replaced' : !isRunning(pod) || !ready.has(pod)) holding = 'held-back';
    }
  }
  return held;
}
