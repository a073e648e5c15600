import { harmByNamespace } from '@taintdeck/contract';
import type { ClusterImpact } from '@taintdeck/scheduling';
import { briefOf } from '../intent/intent';
import type { Gravity, PartSummary, Step } from '../plan-model';
import { causedHarm } from './caused-harm';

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
  const caused = causedHarm(impact);
  return {
    changes: [...new Map(changes).values()],
    complete: impact.complete,
    unknown: impact.unknown,
    observedAt,
    drainStuck: impact.waitsOn.some(({ stuck }) => stuck),
    counts: harmByNamespace(impact),
    ...(caused !== impact && { caused: { complete: caused.complete, counts: harmByNamespace(caused) } }),
  };
}

export function gravityOf(summary: PartSummary): Gravity {
  return summary.caused ?? summary;
}
