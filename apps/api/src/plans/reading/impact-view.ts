import type { Draft, HarmDifference, Impact, ImpactSummary, impactSummary } from '@taintdeck/contract';
import { podFates, type ClusterImpact, type Subject } from '@taintdeck/scheduling';
import type { Part, PreviewedPart } from '../plan-model';
import { totalOf } from '../preview/summary';
import type { Seen } from './visibility';

type Lists = Omit<Impact, keyof ImpactSummary>;

export function impactSummaryView(parts: readonly Seen<Part>[]): Draft<typeof impactSummary> {
  return {
    complete: parts.every(({ summary }) => summary.complete),
    unknown: parts.flatMap(({ clusterName: cluster, summary, told }) =>
      summary.unknown.map((reason) => ({ cluster, reason: told(reason) })),
    ),
    observedAt: parts.flatMap(({ summary }) => summary.observedAt ?? []).sort()[0] ?? null,
    counts: totalOf(parts.flatMap(({ summary }) => summary.counts)),
    hidden: totalOf(
      parts.flatMap(({ summary, sight }) => summary.counts.filter(({ namespace }) => !sight.sees(namespace))),
    ),
  };
}

export function impactView(parts: readonly Seen<PreviewedPart>[]): Draft<typeof impactSummary> & Lists {
  const list = <Item extends { readonly namespace: string }>(
    pick: (impact: ClusterImpact) => readonly Item[],
  ): (Item & { cluster: string })[] =>
    parts.flatMap(({ clusterName: cluster, preview, sight }) =>
      pick(preview.impact)
        .filter(({ namespace }) => sight.sees(namespace))
        .map((item) => ({ cluster, ...item })),
    );
  return {
    ...impactSummaryView(parts),
    evictions: list(({ evictions }) => evictions).sort(
      (a, b) => podFates.indexOf(a.fate) - podFates.indexOf(b.fate) || a.afterSeconds - b.afterSeconds,
    ),
    stranded: list(({ stranded }) => stranded),
    budgets: list(({ budgets }) => budgets),
    waitsOn: list(({ waitsOn }) => waitsOn),
    capacity: list(({ capacity }) => capacity),
    loops: list(({ loops }) => loops),
    reEvicted: list(({ reEvicted }) => reEvicted),
    daemonSets: list(({ daemonSets }) => daemonSets),
    gains: list(({ gains }) => gains),
    rescued: list(({ rescued }) => rescued),
  };
}

export function differenceView(parts: readonly Seen<Part>[]): HarmDifference[] {
  return parts.flatMap(({ clusterName: cluster, growth, sight }) => {
    if (!growth) return [];
    const visible = (subjects: readonly Subject[]): Subject[] =>
      subjects.filter(({ namespace }) => sight.sees(namespace));
    const all = [...growth.evicted, ...growth.stranded, ...growth.budgets];
    return {
      cluster,
      evicted: visible(growth.evicted),
      stranded: visible(growth.stranded),
      budgets: visible(growth.budgets),
      hidden: all.length - visible(all).length,
      evictions: growth.evictions,
      turnedUnknown: growth.turnedUnknown,
    };
  });
}
