import type { Snippet } from '@taintdeck/planning';
import { groupBy, reason, subjectKey, type ClusterImpact, type HarmGrowth } from '@taintdeck/scheduling';
import type { ClusterSummary } from './plan-model';

/** What the releases before the simulation stored lacks these fields. */
type Stored<Whole, Added extends keyof Whole> = Omit<Whole, Added> & Partial<Pick<Whole, Added>>;
type Simulated = 'workloads' | 'pending' | 'outages' | 'notJudged' | 'displaced' | 'mayBeDescheduled';
type Counts = ClusterSummary['counts'][number];

const needNoReplacement: readonly string[] = ['not-replaced', 'mirror', 'finished'];

/** What it said stays as it was. Each workload that was to lose a pod becomes one that was not judged. */
export function impactOfStored(impact: Stored<ClusterImpact, Simulated>): ClusterImpact {
  const unjudged = impact.notJudged
    ? []
    : impact.evictions.filter(({ fate }) => !needNoReplacement.includes(fate));
  const notJudged = [...groupBy(unjudged, ({ workload }) => subjectKey(workload)).values()].map((pods) => {
    const [{ workload, namespace }] = pods;
    return { ...workload, namespace, pods: pods.length, reasons: [reason('impact_not_simulated')] };
  });
  return {
    workloads: [],
    pending: [],
    outages: [],
    displaced: [],
    mayBeDescheduled: [],
    notJudged,
    ...impact,
  };
}

export function summaryOfStored(
  summary: Omit<Stored<ClusterSummary, 'drainStuck'>, 'counts'> & {
    readonly counts: readonly Stored<Counts, 'pending' | 'outages'>[];
  },
): ClusterSummary {
  const counts = summary.counts.map((stored) => {
    // Where no pod was to go, none could stay Pending.
    const unsimulated = stored.evictions > 0 ? null : 0;
    return { pending: unsimulated, outages: unsimulated, ...stored };
  });
  return { drainStuck: false, ...summary, counts };
}

export function growthOfStored(
  growth: Stored<HarmGrowth, 'neverReturn' | 'pending' | 'outages'>,
): HarmGrowth {
  return { neverReturn: [], pending: [], outages: [], ...growth };
}

/** The release offered a pool's change for any of its nodes, and did not count what it would evict. */
export function snippetOfStored(snippet: Stored<Snippet, 'evictions' | 'note'>): Snippet {
  return {
    evictions: null,
    note: snippet.purpose === 'pool' ? reason('snippet_evicts_unknown') : null,
    ...snippet,
  };
}
