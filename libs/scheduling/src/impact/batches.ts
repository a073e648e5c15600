import { groupBy } from '../group-by';
import type { ClusterState, PodRecord, Subject } from '../model';
import { poolLabelOf, poolOf } from '../platforms/pools';
import type { Moves } from '../state/moved-pods';
import { subjectKey } from '../subject';
import { type BudgetImpact, type ClusterImpact, type PodFate, podFates } from './impact-model';
import { destinationsOf, worstFirst } from './workload-outcomes';

type Entry<List extends Exclude<keyof ClusterImpact, 'complete'>> = ClusterImpact[List][number];

/**
 * The impact of batches that follow one another, each given back before the next: for everything, the worst that one
 * of them does. A pod that moves again is listed once.
 */
export function impactOfBatches(
  state: ClusterState,
  batches: readonly { readonly impact: ClusterImpact; readonly moves: Moves }[],
): ClusterImpact {
  const worst = <List extends Exclude<keyof ClusterImpact, 'complete'>>(
    list: List,
    keyOf: (entry: Entry<List>) => string,
    compare: (a: Entry<List>, b: Entry<List>) => number = () => 0,
  ): Entry<List>[] => {
    const sorted = batches.flatMap(({ impact }): readonly Entry<List>[] => impact[list]).sort(compare);
    return [...groupBy(sorted, keyOf).values()].map(([first]) => first);
  };
  const rank = ({ fate }: { fate: PodFate }): number => podFates.indexOf(fate);
  const byPods = (a: { pods: number }, b: { pods: number }): number => b.pods - a.pods;
  const budgetKey = ({ namespace, name }: BudgetImpact): string => `${namespace}/${name}`;

  const firstMoves = new Map<string, [PodRecord, string | null]>();
  for (const { moves } of batches.toReversed()) for (const move of moves) firstMoves.set(move[0].uid, move);
  const homes = new Map(
    batches.toReversed().flatMap(({ impact }) => impact.evictions.map(({ uid, node }) => [uid, node])),
  );
  const evictions = worst(
    'evictions',
    ({ uid }) => uid,
    (a, b) => rank(a) - rank(b),
  ).map((eviction) => ({ ...eviction, node: homes.get(eviction.uid) ?? eviction.node }));
  const evictedOf = groupBy(evictions, ({ workload }) => subjectKey(workload));
  const poolLabel = poolLabelOf(state);
  const landingsOf = (workload: Subject): (string | null)[] =>
    (evictedOf.get(subjectKey(workload)) ?? []).flatMap(({ uid }) => {
      const node = state.node(firstMoves.get(uid)?.[1] ?? '');
      return node ? [poolOf(node, poolLabel)] : [];
    });
  const unknown = worst('unknown', (reason) => JSON.stringify([reason.code, reason.params.kind]));

  return {
    complete: unknown.length === 0,
    unknown,
    evictions,
    workloads: worst(
      'workloads',
      subjectKey,
      (a, b) => worstFirst(a, b) || a.readyDuring - b.readyDuring,
    ).map((outcome) => ({
      ...outcome,
      evicted: Math.max(outcome.evicted, evictedOf.get(subjectKey(outcome))?.length ?? 0),
      destinations: destinationsOf(landingsOf(outcome)),
    })),
    pending: worst('pending', subjectKey, (a, b) => b.atMost - a.atMost || byPods(a, b)),
    outages: worst('outages', subjectKey, (a, b) => Number(b.lasting) - Number(a.lasting)),
    notJudged: worst('notJudged', subjectKey, byPods),
    displaced: worst('displaced', subjectKey, byPods),
    mayBeDescheduled: worst('mayBeDescheduled', ({ uid }) => uid),
    stranded: worst('stranded', subjectKey),
    budgets: worst('budgets', budgetKey),
    waitsOn: worst(
      'waitsOn',
      budgetKey,
      (a, b) => Number(!!b.stuck) - Number(!!a.stuck) || b.evicted - a.evicted,
    ),
    capacity: worst(
      'capacity',
      subjectKey,
      (a, b) => b.replacements - b.fitting - (a.replacements - a.fitting),
    ),
    // The edit adds no NoExecute and does not last.
    loops: [],
    reEvicted: [],
    daemonSets: [],
    gains: [],
    rescued: [],
  };
}
