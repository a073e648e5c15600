import {
  covers,
  evictionOf,
  fitsNow,
  groupBy,
  harmGrowth,
  isWaiting,
  type ClusterImpact,
  type ClusterState,
  type HarmGrowth,
  type Outage,
  type PendingWorkload,
  type PodEviction,
  type Taint,
} from '@taintdeck/scheduling';
import { isOutstanding, type Step } from '../plan/plan';
import { agreedHarm, causedHarm } from './caused-harm';
import { withoutPassersBy } from './passers-by';
import { replacementsAmong } from './replacements';

/** One cluster of a plan, as it was previewed and as it is. */
export interface Comparison {
  readonly shown: ClusterImpact;
  /** Of the outstanding steps alone, on `state`. */
  readonly now: ClusterImpact;
  readonly state: ClusterState;
  readonly rolling?: boolean;
  /** It has a start time. Workloads come and go before then, as they do while a plan rolls. */
  readonly scheduled?: boolean;
  /** All of them, also those that are done. */
  readonly steps: readonly Step[];
  /** The pods that the plan is known to have evicted here. Null until it has started. */
  readonly evicted: readonly { readonly uid: string }[] | null;
}

/**
 * What makes a plan stale; null when nothing does.
 * @param spare How many evictions more than were shown this cluster may have.
 */
export function growthOf(comparison: Comparison, spare = 0): HarmGrowth | null {
  const { state, evicted, rolling = false, scheduled = false } = comparison;
  const ahead = rolling ? withoutPassersBy(state, comparison.shown, comparison.now) : comparison.now;
  const [shown, now] = [agreedHarm(comparison.shown), causedHarm(ahead)];
  const allowed = rolling ? atWorst(shown) : evicted ? allowedMidway(state, shown, now) : shown;
  const expected = shown.evictions.length + extraEvictions({ ...comparison, now: ahead });
  return harmGrowth(allowed, now, { expected, spare, ofNewcomers: rolling || scheduled });
}

/** What one batch of a rolling plan would do beyond what the whole run was confirmed with. `batch` has no passers-by. */
export function batchGrowth(
  shown: ClusterImpact,
  batch: ClusterImpact,
  evicted: number,
  most: number,
): HarmGrowth | null {
  const allowed = atWorst(agreedHarm(shown));
  return harmGrowth(allowed, batch, {
    expected: evicted + batch.evictions.length,
    spare: most - allowed.evictions.length,
    ofNewcomers: true,
  });
}

/** The batches of a rolling plan meet other pods than its simulation did. */
function atWorst(shown: ClusterImpact): ClusterImpact {
  return { ...shown, pending: shown.pending.map((entry) => ({ ...entry, pods: entry.atMost })) };
}

/** How many more pods than were shown the plan will have evicted in this cluster, if it goes on. */
export function extraEvictions({ shown, now, state, steps, evicted }: Comparison): number {
  const past = new Set([...(evicted ?? []), ...dueForEviction(state, steps)].map(({ uid }) => uid));
  for (const { uid, cause } of shown.evictions) if (cause === 'running-timer') past.delete(uid);
  const ahead = causedHarm(now).evictions.filter(({ uid }) => !past.has(uid));
  const { evictions } = causedHarm(shown);
  // History may lag, so the steps that are done count for no fewer than were shown for them.
  const outstanding = steps.filter(isOutstanding).map(({ subject }) => subject);
  const places = new Set(outstanding.map(({ namespace, name }) => (namespace ? `/${namespace}` : name)));
  const behind = evictions.filter(({ node, namespace }) => !places.has(node) && !places.has(`/${namespace}`));
  return Math.max(0, Math.max(past.size, behind.length) + ahead.length - evictions.length);
}

/** The pods whose timers the applied steps have started. */
function dueForEviction(state: ClusterState, steps: readonly Step[]): { uid: string }[] {
  return steps.flatMap(({ subject, status, planned: { before, after } }) =>
    (status === 'applied' && subject.kind === 'Node' ? state.podsOn(subject.name) : []).filter((pod) => {
      const goes = (taints: readonly Taint[] = []): boolean =>
        evictionOf(taints, pod.spec.tolerations, state.settings).afterSeconds !== null;
      return !pod.terminating && !pod.mirror && goes(after.taints) && !goes(before.taints);
    }),
  );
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
    (budget) =>
      waitsOn.some(({ namespace, name }) => budget.namespace === namespace && budget.name === name) &&
      pods.some((pod) => covers(budget, pod)),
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
