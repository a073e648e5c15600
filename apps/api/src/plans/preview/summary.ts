import type { HarmCounts } from '@taintdeck/contract';
import type { ClusterImpact } from '@taintdeck/scheduling';
import { briefOf } from '../intent/intent';
import type { PartSummary, Step } from '../plan-model';

const noHarm: HarmCounts = { evictions: 0, stranded: 0, budgets: 0, neverReturn: 0 };

export function summaryOf(
  impact: ClusterImpact,
  steps: readonly Step[],
  observedAt: string | null,
): PartSummary {
  const counts = new Map<string, Record<keyof HarmCounts, number>>();
  const count = (namespace: string, what: keyof HarmCounts): void => {
    const tally = counts.get(namespace) ?? { ...noHarm };
    tally[what]++;
    counts.set(namespace, tally);
  };
  for (const { namespace, fate } of impact.evictions) {
    count(namespace, 'evictions');
    if (fate === 'lost' || fate === 'job-fails') count(namespace, 'neverReturn');
  }
  for (const { namespace } of impact.stranded) count(namespace, 'stranded');
  for (const { namespace } of impact.budgets) count(namespace, 'budgets');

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
    counts: [...counts].map(([namespace, tally]) => ({ namespace, ...tally })),
  };
}

export function totalOf(counts: readonly HarmCounts[]): HarmCounts {
  return counts.reduce(
    (sum, one) => ({
      evictions: sum.evictions + one.evictions,
      stranded: sum.stranded + one.stranded,
      budgets: sum.budgets + one.budgets,
      neverReturn: sum.neverReturn + one.neverReturn,
    }),
    noHarm,
  );
}
