import { subjectKey, type ClusterImpact, type ClusterState, type PodRecord } from '@taintdeck/scheduling';
import type { Assessment } from './assess';
import type { Warning } from './warning';

export type PasserBy = (pod: PodRecord, group: string) => boolean;

/** A pod that runs to an end, such as a nightly Job's, and whose eviction nobody confirmed. A rolling plan waits for it. */
export function passersBy(shown: ClusterImpact): PasserBy {
  const confirmed = new Set(shown.evictions.map(({ group }) => group));
  return (pod, group) => pod.details?.runsToEnd === true && !confirmed.has(group);
}

export function withoutPassersBy(
  state: ClusterState,
  shown: ClusterImpact,
  now: ClusterImpact,
): ClusterImpact {
  const isPassing = passersBy(shown);
  const passing = new Set(
    now.evictions
      .filter(({ node, uid, group }) =>
        state.podsOn(node).some((pod) => pod.uid === uid && isPassing(pod, group)),
      )
      .map(({ group }) => group),
  );
  const others = <Entry extends { readonly group: string }>(entries: readonly Entry[]): Entry[] =>
    entries.filter(({ group }) => !passing.has(group));
  return {
    ...now,
    evictions: others(now.evictions),
    outages: others(now.outages),
    pending: others(now.pending),
    stranded: others(now.stranded),
  };
}

/** A pod that is left to finish needs no consent. */
export function standingBlockers(
  state: ClusterState,
  shown: ClusterImpact,
  { impact, blockers }: Assessment,
): Warning[] {
  const workloadsIn = ({ evictions }: ClusterImpact): Set<string> =>
    new Set(evictions.map(({ workload }) => subjectKey(workload)));
  const [all, evicted] = [workloadsIn(impact), workloadsIn(withoutPassersBy(state, shown, impact))];
  return blockers.filter(
    ({ subject }) => !subject || !all.has(subjectKey(subject)) || evicted.has(subjectKey(subject)),
  );
}
