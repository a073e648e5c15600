import {
  groupBy,
  podFates,
  subjectKey,
  type BudgetImpact,
  type ClusterImpact,
  type Outage,
  type PodFate,
  type Reason,
  type WorkloadOutcome,
} from '@taintdeck/scheduling';
import { kept } from '@taintdeck/scheduling/kept';
import {
  workloadHarms,
  type HarmCounts,
  type impact,
  type OutcomeCounts,
  type WorkloadHarm,
} from '../operations/impact';
import type { Draft } from '../shape';
import { draftFlows, draftRoom, type ImpactInCluster } from './draft-pools';
import { foldOf, leaversOfOldPreview, unharmedTotals } from './unharmed';

type NamespaceHarm = HarmCounts & { readonly namespace: string };

const noHarm = { evictions: 0, stranded: 0, budgets: 0, neverReturn: 0, pending: 0, outages: 0 };
const noOutcomes = { brief: 0, degraded: 0, unsure: 0, uncertain: 0, moves: 0, risks: 0 };

const harmOfFate: Readonly<Record<PodFate, WorkloadHarm>> = {
  lost: 'degraded',
  'job-fails': 'degraded',
  'stuck-terminating': 'degraded',
  'no-node': 'degraded',
  'held-back': 'degraded',
  'may-stay-pending': 'unsure',
  'not-judged': 'unsure',
  'not-replaced': 'leaves',
  'up-to-owner': 'unsure',
  replaced: 'moves',
  mirror: 'leaves',
  finished: 'leaves',
};

/** The API's `Impact`, for one reader. Harm in a namespace that they may not see is counted, and not listed. */
export function draftImpact(clusters: readonly ImpactInCluster[]): Draft<typeof impact> {
  const list = <Item extends { readonly namespace: string }>(
    pick: (impact: ClusterImpact) => readonly Item[],
  ): (Item & { cluster: string })[] =>
    clusters.flatMap(({ cluster, impact, scope }) =>
      pick(impact)
        .filter(({ namespace }) => scope?.sees(namespace) ?? true)
        .map((item) => ({ cluster, ...item })),
    );
  const counts = clusters.flatMap(({ impact, scope }) =>
    harmByNamespace(impact).map((harm) => ({ isHidden: scope?.sees(harm.namespace) === false, ...harm })),
  );
  const outcomes = clusters.flatMap(({ impact, scope }) =>
    outcomesByNamespace(impact).map((one) => ({ isHidden: scope?.sees(one.namespace) === false, ...one })),
  );
  const workloads = list(gradedWorkloads).sort(
    (a, b) => workloadHarms.indexOf(a.harm) - workloadHarms.indexOf(b.harm),
  );
  const daemonSets = list((impact) => impact.daemonSets);
  const notJudged = list((impact) => impact.notJudged);
  const evictions = list((impact) => impact.evictions).sort(
    (a, b) => podFates.indexOf(a.fate) - podFates.indexOf(b.fate) || a.afterSeconds - b.afterSeconds,
  );
  const leavers = leaversOfOldPreview({ workloads, notJudged, evictions });
  return {
    complete: clusters.every(({ impact }) => impact.complete),
    unknown: clusters.flatMap(({ cluster, impact }) => impact.unknown.map((reason) => ({ cluster, reason }))),
    observedAt: clusters.flatMap(({ observedAt }) => observedAt ?? []).sort()[0] ?? null,
    drainStuck: clusters.some(({ impact }) => impact.waitsOn.some(({ stuck }) => stuck)),
    counts: totalHarm(counts),
    hidden: totalHarm(counts.filter(({ isHidden }) => isHidden)),
    outcomes: {
      counts: totalOutcomes(outcomes),
      hidden: totalOutcomes(outcomes.filter(({ isHidden }) => isHidden)),
    },
    workloads,
    unharmed: unharmedTotals([...workloads, ...leavers], daemonSets),
    flows: draftFlows(clusters),
    room: draftRoom(clusters),
    pending: list(({ pending }) => pending),
    outages: list(({ outages }) => outages),
    notJudged,
    displaced: list(({ displaced }) => displaced),
    mayBeDescheduled: list(({ mayBeDescheduled }) => mayBeDescheduled),
    evictions,
    stranded: list(({ stranded }) => stranded),
    budgets: list(({ budgets }) => budgets.map(withStuck)),
    waitsOn: list(({ waitsOn }) => waitsOn.map(withStuck)),
    capacity: list(({ capacity }) => capacity),
    loops: list(({ loops }) => loops),
    reEvicted: list(({ reEvicted }) => reEvicted),
    daemonSets,
    gains: list(({ gains }) => gains),
    rescued: list(({ rescued }) => rescued),
  };
}

export function harmByNamespace(impact: ClusterImpact): NamespaceHarm[] {
  const counts = new Map<string, typeof noHarm>();
  const count = (namespace: string, what: keyof HarmCounts, amount = 1): void => {
    const tally = counts.get(namespace) ?? { ...noHarm };
    tally[what] += amount;
    counts.set(namespace, tally);
  };
  for (const { namespace, fate } of impact.evictions) {
    count(namespace, 'evictions');
    if (fate === 'lost' || fate === 'job-fails') count(namespace, 'neverReturn');
  }
  for (const { namespace } of impact.stranded) count(namespace, 'stranded');
  for (const { namespace } of impact.budgets) count(namespace, 'budgets');
  for (const { namespace, pods } of impact.pending) count(namespace, 'pending', pods);
  for (const { namespace } of impact.outages) count(namespace, 'outages');
  return [...counts].map(([namespace, tally]) => ({ namespace, ...tally }));
}

/** A sum with an unknown part is unknown. */
export function totalHarm(counts: readonly HarmCounts[]): HarmCounts {
  const sum = (what: keyof HarmCounts): number => counts.reduce((total, one) => total + (one[what] ?? 0), 0);
  const sumIfKnown = (what: keyof HarmCounts): number | null =>
    counts.some((one) => one[what] === null) ? null : sum(what);
  return {
    evictions: sum('evictions'),
    stranded: sum('stranded'),
    budgets: sum('budgets'),
    neverReturn: sum('neverReturn'),
    pending: sumIfKnown('pending'),
    outages: sumIfKnown('outages'),
  };
}

export function outcomesByNamespace(impact: ClusterImpact): (OutcomeCounts & { namespace: string })[] {
  const counts = new Map<string, typeof noOutcomes>();
  const tallyOf = (namespace: string): typeof noOutcomes =>
    kept(counts, namespace, () => ({ ...noOutcomes }));
  for (const workload of gradedWorkloads(impact)) {
    const { namespace, harm, evicted } = workload;
    if (harm === 'briefly-down') tallyOf(namespace).brief++;
    if (harm === 'degraded' || harm === 'unsure') tallyOf(namespace)[harm]++;
    if (foldOf(workload) === 'moves') tallyOf(namespace).moves += evicted;
  }
  for (const { namespace, pods, certain } of impact.pending)
    if (!certain) tallyOf(namespace).uncertain += pods;
  for (const { namespace } of [...impact.loops, ...impact.displaced]) tallyOf(namespace).risks++;
  return [...counts].map(([namespace, tally]) => ({ namespace, ...tally }));
}

export function totalOutcomes(counts: readonly OutcomeCounts[]): OutcomeCounts {
  const total = { ...noOutcomes };
  for (const what of Object.keys(total) as (keyof OutcomeCounts)[])
    total[what] = counts.reduce((sum, one) => sum + one[what], 0);
  return total;
}

function withStuck(budget: BudgetImpact): Omit<BudgetImpact, 'stuck'> & { stuck: Reason | null } {
  return { ...budget, stuck: budget.stuck ?? null };
}

function gradedWorkloads({ workloads, pending, outages, loops }: ClusterImpact): (WorkloadOutcome & {
  harm: WorkloadHarm;
  breaks: readonly string[];
  pendingAtLeast: number;
  pendingAtMost: number;
})[] {
  const [pendingOf, outagesOf] = [groupBy(pending, subjectKey), groupBy(outages, subjectKey)];
  const looping = new Set(loops.map(subjectKey));
  return workloads.map((workload) => {
    const key = subjectKey(workload);
    const { atLeast = 0, atMost = 0 } = pendingOf.get(key)?.[0] ?? {};
    const harm = harmOf(workload, outagesOf.get(key)?.[0], looping.has(key));
    return { harm, breaks: [], pendingAtLeast: atLeast, pendingAtMost: atMost, ...workload };
  });
}

function harmOf({ fate, breaks }: WorkloadOutcome, outage: Outage | undefined, loops: boolean): WorkloadHarm {
  if (outage) return outage.lasting ? 'down' : 'briefly-down';
  const harm = loops && fate === 'replaced' ? 'unsure' : harmOfFate[fate];
  return breaks?.length && (harm === 'moves' || harm === 'leaves') ? 'over-budget' : harm;
}
