import type { DraftOf, getPlan } from '@taintdeck/contract';
import type { Plan } from '@taintdeck/planning';
import { reason } from '@taintdeck/scheduling';
import type { PreviewedClusterPlan } from '../store/plan-model';
import type { Seen } from '../store/visibility';

export function aftermathView(
  { appliedAt }: Plan,
  clusterPlans: readonly Seen<PreviewedClusterPlan>[],
): DraftOf<typeof getPlan>['aftermath'] {
  if (appliedAt === null) return [];
  return clusterPlans.flatMap(({ clusterName: cluster, aftermath, watchedSince, preview, scope }) => {
    const all = aftermath?.workloads ?? [];
    if (aftermath ? all.length === 0 && !aftermath.unknown : preview.impact.evictions.length === 0) return [];
    const settled = watchedSince === null;
    const workloads = all.filter(({ namespace }) => scope.sees(namespace));
    return {
      cluster,
      asOf: aftermath?.asOf ?? null,
      settled,
      unknown: aftermath
        ? aftermath.unknown
        : reason(settled ? 'aftermath_not_recorded' : 'aftermath_not_yet'),
      workloads,
      hidden: all.length - workloads.length,
    };
  });
}
