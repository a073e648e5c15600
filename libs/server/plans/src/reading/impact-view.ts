import {
  draftImpact,
  totalHarm,
  totalOutcomes,
  type Draft,
  type HarmDifference,
  type impact,
  type impactSummary,
} from '@taintdeck/contract';
import type { Subject } from '@taintdeck/scheduling';
import type { ClusterPlan, PreviewedClusterPlan } from '../store/plan-model';
import type { Seen } from '../store/visibility';

export function impactSummaryView(clusterPlans: readonly Seen<ClusterPlan>[]): Draft<typeof impactSummary> {
  return {
    complete: clusterPlans.every(({ summary }) => summary.complete),
    unknown: clusterPlans.flatMap(({ clusterName: cluster, summary, told }) =>
      summary.unknown.map((reason) => ({ cluster, reason: told(reason) })),
    ),
    observedAt: clusterPlans.flatMap(({ summary }) => summary.observedAt ?? []).sort()[0] ?? null,
    drainStuck: clusterPlans.some(({ summary }) => summary.drainStuck),
    counts: totalHarm(clusterPlans.flatMap(({ summary }) => summary.counts)),
    hidden: totalHarm(
      clusterPlans.flatMap(({ summary, scope }) =>
        summary.counts.filter(({ namespace }) => !scope.sees(namespace)),
      ),
    ),
    outcomes: clusterPlans.every(({ summary }) => summary.outcomes)
      ? {
          counts: totalOutcomes(clusterPlans.flatMap(({ summary }) => summary.outcomes ?? [])),
          hidden: totalOutcomes(
            clusterPlans.flatMap(
              ({ summary, scope }) =>
                summary.outcomes?.filter(({ namespace }) => !scope.sees(namespace)) ?? [],
            ),
          ),
        }
      : null,
  };
}

export function impactView(clusterPlans: readonly Seen<PreviewedClusterPlan>[]): Draft<typeof impact> {
  const clusters = clusterPlans.map(({ clusterName: cluster, preview, summary, scope }) => ({
    cluster,
    impact: preview.impact,
    observedAt: summary.observedAt,
    scope,
  }));
  const drafted = draftImpact(clusters);
  // The summary of an earlier release has no outcomes, but its preview does.
  return { ...drafted, ...impactSummaryView(clusterPlans), outcomes: drafted.outcomes };
}

export function differenceView(clusterPlans: readonly Seen<ClusterPlan>[]): HarmDifference[] {
  return clusterPlans.flatMap(({ clusterName: cluster, growth, scope }) => {
    if (!growth) return [];
    const visible = (subjects: readonly Subject[]): Subject[] =>
      subjects.filter(({ namespace }) => scope.sees(namespace));
    const all = [
      ...growth.evicted,
      ...growth.neverReturn,
      ...growth.stranded,
      ...growth.budgets,
      ...growth.pending,
      ...growth.outages,
    ];
    return {
      cluster,
      evicted: visible(growth.evicted),
      neverReturn: visible(growth.neverReturn),
      stranded: visible(growth.stranded),
      budgets: visible(growth.budgets),
      pending: visible(growth.pending),
      outages: visible(growth.outages),
      hidden: all.length - visible(all).length,
      evictions: growth.evictions,
      turnedUnknown: growth.turnedUnknown,
    };
  });
}
