import { harmByNamespace, outcomesByNamespace, totalHarm } from '@taintdeck/contract';
import type { Snapshot } from '@taintdeck/fleet';
import { agreedHarm, briefOf, drainedIn, type Method, type Step } from '@taintdeck/planning';
import { underSeveralBudgets, type ClusterImpact } from '@taintdeck/scheduling';
import type { ClusterPlan, ClusterSummary } from '../store/plan-model';

export function summaryOf(
  impact: ClusterImpact,
  steps: readonly Step[],
  { state, observedAt }: Pick<Snapshot, 'state' | 'observedAt'>,
): ClusterSummary {
  // The empty text stands for steps that change nothing: these entries also decide who sees the plan.
  const changes = steps.flatMap((step) => {
    const { namespace } = step.subject;
    const texts = briefOf(step);
    return (texts.length > 0 ? texts : ['']).map(
      (text) => [`${namespace ?? ''} ${text}`, { namespace, text }] as const,
    );
  });
  const agreed = agreedHarm(impact);
  // Once it has started, a plan may leave as many Pending as the worst order of scheduling does.
  const pending = agreed.pending.map((entry) => ({ ...entry, pods: Math.max(entry.pods, entry.atMost) }));
  return {
    changes: [...new Map(changes).values()],
    complete: impact.complete,
    unknown: impact.unknown,
    observedAt,
    drainStuck:
      impact.waitsOn.some(({ stuck }) => stuck) || underSeveralBudgets(state, drainedIn(impact)).length > 0,
    counts: harmByNamespace(impact),
    outcomes: outcomesByNamespace(impact),
    agreed: { complete: agreed.complete, counts: harmByNamespace({ ...agreed, pending }) },
  };
}

/**
 * How many evictions beyond those shown `maxEvictions` leaves. For one cluster, that is without what the others
 * have taken of it; the caller holds the plan's lock, and stores what this one takes as `extraEvictions`.
 */
export function spareEvictions(
  { maxEvictions }: Method,
  clusterPlans: readonly Pick<ClusterPlan, 'clusterId' | 'summary'>[],
  clusterId?: string,
): number {
  if (maxEvictions === undefined) return 0;
  const others = clusterPlans.filter(
    (clusterPlan) => clusterId !== undefined && clusterPlan.clusterId !== clusterId,
  );
  const taken = others.reduce((sum, { summary }) => sum + (summary.extraEvictions ?? 0), 0);
  return Math.max(0, maxEvictions - evictionsShown(clusterPlans) - taken);
}

export function evictionsShown(clusterPlans: readonly Pick<ClusterPlan, 'summary'>[]): number {
  return totalHarm(clusterPlans.flatMap(({ summary }) => summary.counts)).evictions;
}
