import { harmByNamespace } from '@taintdeck/contract';
import type { ClusterImpact } from '@taintdeck/scheduling';
import { briefOf } from '../intent/intent';
import type { PartSummary, Step } from '../plan-model';

export function summaryOf(
  impact: ClusterImpact,
  steps: readonly Step[],
  observedAt: string | null,
): PartSummary {
  // The empty text stands for steps that change nothing: these entries also decide who sees the plan.
  const changes = steps.flatMap((step) => {
    const { namespace } = step.subject;
    const texts = briefOf(step);
    return (texts.length > 0 ? texts : ['']).map(
      (text) => [`${namespace ?? ''} ${text}`, { namespace, text }] as const,
    );
  });
  return {
    changes: [...new Map(changes).values()],
    complete: impact.complete,
    unknown: impact.unknown,
    observedAt,
    counts: harmByNamespace(impact),
  };
}
