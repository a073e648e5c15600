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
import { workloadHarms, type HarmCounts, type impact, type WorkloadHarm } from '../operations/impact';
import type { Draft } from '../shape';

interface ImpactInCluster {
  readonly cluster: string;
  readonly impact: ClusterImpact;
  readonly observedAt: string | null;
  /** Whether the reader may see a namespace. Without it, all are listed. */
  readonly sees?: (namespace: string) => boolean;
}

type NamespaceHarm = HarmCounts & { readonly namespace: string };

const noHarm = { evictions: 0, stranded: 0, budgets: 0, neverReturn: 0, pending: 0, outages: 0 };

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
    clusters.flatMap(({ cluster, impact, sees }) =>
      pick(impact)
        .filter(({ namespace }) => sees?.(namespace) ?? true)
        .map((item) => ({ cluster, ...item })),
    );
  const counts = clusters.flatMap(({ impact, sees }) =>
    harmByNamespace(impact).map((harm) => ({ isHidden: sees?.(harm.namespace) === false, ...harm })),
  );
  return {
    complete: clusters.every(({ impact }) => impact.complete),
    unknown: clusters.flatMap(({ cluster, impact }) => impact.unknown.map((reason) => ({ cluster, reason }))),
    observedAt: clusters.flatMap(({ observedAt }) => observedAt ?? []).sort()[0] ?? null,
    drainStuck: clusters.some(({ impact }) => impact.waitsOn.some(({ stuck }) => stuck)),
    counts: totalHarm(counts),
    hidden: totalHarm(counts.filter(({ isHidden }) => isHidden)),
    workloads: list(gradedWorkloads).sort(
      (a, b) => workloadHarms.indexOf(a.harm) - workloadHarms.indexOf(b.harm),
    ),
    pending: list(({ pending }) => pending),
    outages: list(({ outages }) => outages),
    notJudged: list(({ notJudged }) => notJudged),
    displaced: list(({ displaced }) => displaced),
    mayBeDescheduled: list(({ mayBeDescheduled }) => mayBeDescheduled),
    evictions: list(({ evictions }) => evictions).sort(
      (a, b) => podFates.indexOf(a.fate) - podFates.indexOf(b.fate) || a.afterSeconds - b.afterSeconds,
    ),
    stranded: list(({ stranded }) => stranded),
    budgets: list(({ budgets }) => budgets.map(withStuck)),
    waitsOn: list(({ waitsOn }) => waitsOn.map(withStuck)),
    capacity: list(({ capacity }) => capacity),
    loops: list(({ loops }) => loops),
    reEvicted: list(({ reEvicted }) => reEvicted),
    daemonSets: list(({ daemonSets }) => daemonSets),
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

function withStuck(budget: BudgetImpact): Omit<BudgetImpact, 'stuck'> & { stuck: Reason | null } {
  return { ...budget, stuck: budget.stuck ?? null };
}

function gradedWorkloads({ workloads, pending, outages, loops }: ClusterImpact): (WorkloadOutcome & {
  harm: WorkloadHarm;
  pendingAtLeast: number;
  pendingAtMost: number;
})[] {
  const [pendingOf, outagesOf] = [groupBy(pending, subjectKey), groupBy(outages, subjectKey)];
  const looping = new Set(loops.map(subjectKey));
  return workloads.map((workload) => {
    const key = subjectKey(workload);
    const { atLeast = 0, atMost = 0 } = pendingOf.get(key)?.[0] ?? {};
    const harm = harmOf(workload, outagesOf.get(key)?.[0], looping.has(key));
    return { harm, pendingAtLeast: atLeast, pendingAtMost: atMost, ...workload };
  });
}

function harmOf({ fate }: WorkloadOutcome, outage: Outage | undefined, loops: boolean): WorkloadHarm {
  if (outage) return outage.lasting ? 'down' : 'briefly-down';
  return loops && fate === 'replaced' ? 'unsure' : harmOfFate[fate];
}
