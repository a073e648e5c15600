import { groupBy } from '../group-by';
import type { ClusterState, NodeRecord, Subject } from '../model';
import { Occupancy } from '../occupancy/occupancy';
import { poolLabelOf, poolOf } from '../platforms/pools';
import type { Moves } from '../state/moved-pods';
import type { Steps } from '../steps';
import { distinctNames, subjectKey } from '../subject';
import { flowsOf } from './flows';
import { type BudgetImpact, type ClusterImpact, type PodFate, podFates } from './impact-model';
import { roomOfPools } from './pool-room';
import { destinationsOf, worstFirst } from './workload-outcomes';

type ListName = Exclude<keyof ClusterImpact, 'complete' | 'flows' | 'room'>;
type Entry<List extends ListName> = ClusterImpact[List][number];

/**
 * The impact of batches that follow one another, each given back before the next: for everything, the worst that one
 * of them does. A pod that moves again is listed once, with the place where it ends.
 */
export function* impactOfBatches(
  state: ClusterState,
  atEnd: ClusterState,
  batches: readonly { readonly impact: ClusterImpact; readonly moves: Moves }[],
): Steps<ClusterImpact> {
  const worst = <List extends ListName>(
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

  const lastLandings = new Map<string, NodeRecord | undefined>();
  for (const { moves } of batches)
    for (const [pod, name] of moves) lastLandings.set(pod.uid, state.node(name ?? ''));
  const homes = new Map(
    batches.toReversed().flatMap(({ impact }) => impact.evictions.map(({ uid, node }) => [uid, node])),
  );
  const evictions = worst(
    'evictions',
    ({ uid }) => uid,
    (a, b) => rank(a) - rank(b),
  ).map((eviction) => ({ ...eviction, node: homes.get(eviction.uid) ?? eviction.node }));
  const evictedOf = groupBy(evictions, ({ workload }) => subjectKey(workload));
  const outcomes = groupBy(
    batches.flatMap(({ impact }) => impact.workloads),
    subjectKey,
  );
  const outcomesOf = (workload: Subject): Entry<'workloads'>[] => outcomes.get(subjectKey(workload)) ?? [];
  const poolLabel = poolLabelOf(state);
  const landingsOf = (workload: Subject): (string | null)[] =>
    (evictedOf.get(subjectKey(workload)) ?? []).flatMap(({ uid }) => {
      const node = lastLandings.get(uid);
      return node ? [poolOf(node, poolLabel)] : [];
    });
  const unknown = worst('unknown', (reason) => JSON.stringify([reason.code, reason.params.kind]));
  const pending = worst('pending', subjectKey, (a, b) => b.atMost - a.atMost || byPods(a, b));
  const journeys = evictions.flatMap(({ uid, node, workload, fate }) => {
    const from = state.node(node);
    return from ? { workload, fate, from, to: lastLandings.get(uid) } : [];
  });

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
      fate: podFates.find((fate) => outcomesOf(outcome).some((each) => each.fate === fate)) ?? outcome.fate,
      evicted: Math.max(outcome.evicted, evictedOf.get(subjectKey(outcome))?.length ?? 0),
      destinations: destinationsOf(landingsOf(outcome)),
      breaks: distinctNames(outcomesOf(outcome).flatMap(({ breaks = [] }) => breaks)),
    })),
    pending,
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
    flows: yield* flowsOf(state, journeys, pending),
    room: yield* roomOfPools(new Occupancy(state), new Occupancy(atEnd)),
  };
}
