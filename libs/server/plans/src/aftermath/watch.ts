import { reason, subjectKey, type ClusterImpact, type ClusterState } from '@taintdeck/scheduling';
import type { Aftermath, WorkloadAftermath } from '../store/plan-model';
import { aftermathOf, isFinal, watchedIn, type Watched } from './workload-aftermath';

/** After the last eviction. Long enough for an autoscaler to bring a node. */
const patienceMs = 15 * 60_000;
const longestTimerSeconds = 86_400;

/** Follows the workloads of one plan in one cluster, from its start until they have settled or time is up. */
export class Watch {
  private readonly watched: readonly Watched[];
  private readonly lastTimerMs: number;
  private readonly final = new Map<string, WorkloadAftermath>();

  constructor(impact: ClusterImpact) {
    this.watched = watchedIn(impact);
    const lastTimer = impact.evictions.reduce((most, { afterSeconds }) => Math.max(most, afterSeconds), 0);
    this.lastTimerMs = Math.min(lastTimer, longestTimerSeconds) * 1000;
  }

  /** `finishedAt` is null while the plan runs. */
  endsAt(finishedAt: Date | null): number {
    return (finishedAt?.getTime() ?? Infinity) + this.lastTimerMs + patienceMs;
  }

  *look(state: ClusterState, finishedAt: Date | null, now: Date): Generator<void, Aftermath> {
    const asOf = now.toISOString();
    const overdue = now.getTime() >= this.endsAt(finishedAt);
    if (state.unreadable.includes('Pod'))
      return { asOf, settled: overdue, unknown: reason('aftermath_pods_unreadable'), workloads: [] };
    const workloads: WorkloadAftermath[] = [];
    for (const watched of this.watched) {
      const key = subjectKey(watched);
      const seen = this.final.get(key) ?? aftermathOf(state, watched);
      // While the plan runs, a later wave can evict the replacements.
      if (finishedAt !== null && isFinal(seen, watched)) this.final.set(key, seen);
      workloads.push(seen);
      yield;
    }
    return { asOf, settled: overdue || this.final.size === this.watched.length, unknown: null, workloads };
  }
}
