import type { Step } from '@taintdeck/planning';
import {
  fitsNow,
  groupBy,
  harmGrowth,
  isWaiting,
  matchesLabelSelector,
  type ClusterImpact,
  type ClusterState,
  type HarmGrowth,
  type Outage,
  type PendingWorkload,
  type PodEviction,
} from '@taintdeck/scheduling';
import { replacementsAmong } from '../aftermath/workload-aftermath';
import { agreedHarm, causedHarm } from './caused-harm';
import { evictionsAhead } from './evictions-ahead';

export interface Comparison {
  readonly shown: ClusterImpact;
  /** Of the outstanding steps alone, on `state`. */
  readonly now: ClusterImpact;
  readonly state: ClusterState;
  readonly outstanding: readonly Step[];
  /** Whether the plan may have evicted pods already. */
  readonly started: boolean;
}

/** What makes a plan stale; null when nothing does. */
export function growthOf(comparison: Comparison): HarmGrowth | null {
  const [shown, now] = [agreedHarm(comparison.shown), causedHarm(comparison.now)];
  const allowed = comparison.started ? allowedMidway(comparison.state, shown, now) : shown;
  return harmGrowth(allowed, now, evictionsAhead(shown, comparison.outstanding));
}

/**
 * What the rest of a plan may do, given what its start has done. The scheduler has chosen otherwise than the
 * simulation by then, so each workload may reach the most Pending pods that were shown, but in all, not again.
 */
function allowedMidway(state: ClusterState, shown: ClusterImpact, now: ClusterImpact): ClusterImpact {
  const evictionsOf = groupBy(shown.evictions, ({ group }) => group);
  const takenFrom = (group: string): number =>
    evictionsOf.get(group)?.filter((eviction) => hasGone(state, eviction)).length ?? 0;
  const atStake = new Set(now.pending.map(({ group }) => group));
  const pending = shown.pending.map((entry) => {
    const left = atStake.has(entry.group) ? leftPending(state, entry, takenFrom(entry.group)) : 0;
    return { ...entry, pods: entry.atMost - left };
  });
  // The replacement that was to end a brief outage may be one of an earlier wave, which is still starting.
  const outages = shown.outages.map((outage) => ({
    ...outage,
    lasting: outage.lasting || takenFrom(outage.group) > 0,
  }));
  // A budget's status and its pods arrive apart, so just after an eviction it can seem to allow one too many.
  const upheld = now.outages.filter(
    (outage) => takenFrom(outage.group) > 0 && isDrainedUnderBudget(state, shown, outage),
  );
  return { ...shown, pending, outages: [...outages, ...upheld] };
}

function isDrainedUnderBudget(state: ClusterState, { waitsOn }: ClusterImpact, outage: Outage): boolean {
  const workload = state.workload(outage);
  const pods = workload ? state.podsOf(workload) : [];
  return state.budgets.some(
    ({ namespace, name, selector }) =>
      namespace === outage.namespace &&
      waitsOn.some((budget) => budget.namespace === namespace && budget.name === name) &&
      pods.some(({ labels }) => selector && matchesLabelSelector(selector, labels)),
  );
}

function hasGone(state: ClusterState, { node, uid }: PodEviction): boolean {
  return !state.podsOn(node).some((pod) => pod.uid === uid && !pod.terminating);
}

/** Leaves out a replacement that the scheduler has merely not come to yet. */
function leftPending(state: ClusterState, entry: PendingWorkload, taken: number): number {
  const workload = state.workload(entry);
  if (!workload) return 0;
  return replacementsAmong(state.podsOf(workload), taken).filter(
    (pod) => isWaiting(pod) && fitsNow(state, workload, pod).nodes.length === 0,
  ).length;
}
