import {
  draftImpact,
  totalHarm,
  type Draft,
  type HarmDifference,
  type impact,
  type impactSummary,
} from '@taintdeck/contract';
import type { Subject } from '@taintdeck/scheduling';
import type { Part, PreviewedPart } from '../store/plan-model';
import type { Seen } from '../store/visibility';

export function impactSummaryView(parts: readonly Seen<Part>[]): Draft<typeof impactSummary> {
  return {
    complete: parts.every(({ summary }) => summary.complete),
    unknown: parts.flatMap(({ clusterName: cluster, summary, told }) =>
      summary.unknown.map((reason) => ({ cluster, reason: told(reason) })),
    ),
    observedAt: parts.flatMap(({ summary }) => summary.observedAt ?? []).sort()[0] ?? null,
    drainStuck: parts.some(({ summary }) => summary.drainStuck),
    counts: totalHarm(parts.flatMap(({ summary }) => summary.counts)),
    hidden: totalHarm(
      parts.flatMap(({ summary, scope }) => summary.counts.filter(({ namespace }) => !scope.sees(namespace))),
    ),
  };
}

export function impactView(parts: readonly Seen<PreviewedPart>[]): Draft<typeof impact> {
  const clusters = parts.map(({ clusterName: cluster, preview, summary, scope }) => ({
    cluster,
    impact: preview.impact,
    observedAt: summary.observedAt,
    sees: (namespace: string) => scope.sees(namespace),
  }));
  return { ...draftImpact(clusters), ...impactSummaryView(parts) };
}

export function differenceView(parts: readonly Seen<Part>[]): HarmDifference[] {
  return parts.flatMap(({ clusterName: cluster, growth, scope }) => {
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
