import { harmByNamespace } from '@taintdeck/contract';
import { briefOf, type Step } from '@taintdeck/planning';
import { underSeveralBudgets, type ClusterImpact, type PodOnNode } from '@taintdeck/scheduling';
import type { Observation } from '../observing/observations';
import type { Gravity, PartSummary } from '../store/plan-model';
import { agreedHarm } from './caused-harm';

export function summaryOf(
  impact: ClusterImpact,
  steps: readonly Step[],
  { state, observedAt }: Pick<Observation, 'state' | 'observedAt'>,
): PartSummary {
  // The empty text stands for steps that change nothing: these entries also decide who sees the plan.
  const changes = steps.flatMap((step) => {
    const { namespace } = step.subject;
    const texts = briefOf(step);
    return (texts.length > 0 ? texts : ['']).map(
      (text) => [`${namespace ?? ''} ${text}`, { namespace, text }] as const,
    );
  });
  const agreed = agreedHarm(impact);
  return {
    changes: [...new Map(changes).values()],
    complete: impact.complete,
    unknown: impact.unknown,
    observedAt,
    drainStuck:
      impact.waitsOn.some(({ stuck }) => stuck) || underSeveralBudgets(state, drainedIn(impact)).length > 0,
    counts: harmByNamespace(impact),
    ...(agreed !== impact && { agreed: { complete: agreed.complete, counts: harmByNamespace(agreed) } }),
  };
}

export function gravityOf(summary: PartSummary): Gravity {
  return summary.agreed ?? summary;
}

export function drainedIn({ evictions }: ClusterImpact): PodOnNode[] {
  return evictions.filter(({ cause }) => cause === 'drain');
}
