import { groupBy, type WorkloadName } from '@taintdeck/scheduling';
import type { Impact } from '../operations/impact';

export type InCluster = WorkloadName & { readonly cluster: string };
export type FoldName = keyof Impact['unharmed'];

type Outcome = Pick<Impact['workloads'][number], keyof InCluster | 'harm' | 'evicted' | 'destinations'>;
type Eviction = Pick<Impact['evictions'][number], 'cluster' | 'namespace' | 'workload' | 'fate'>;
type Total = Impact['unharmed'][FoldName];

export function workloadKey({ cluster, kind, namespace, name }: InCluster): string {
  return JSON.stringify([cluster, kind, namespace, name]);
}

/** The row that a workload folds into. Null for one that is harmed, or may be. */
export function foldOf({ kind, harm }: Pick<Outcome, 'kind' | 'harm'>): FoldName | null {
  if (harm !== 'moves' && harm !== 'leaves') return null;
  return kind === 'DaemonSet' ? 'daemonSets' : harm;
}

const needNoReplacement: readonly string[] = ['not-replaced', 'mirror', 'finished'];

/** A preview of the first release has no `workloads`. These lose pods in it, and need none back. */
export function leaversOfOldPreview({
  workloads,
  notJudged,
  evictions,
}: {
  readonly workloads: readonly unknown[];
  readonly notJudged: readonly InCluster[];
  readonly evictions: readonly Eviction[];
}): Outcome[] {
  if (workloads.length > 0) return [];
  const unjudged = new Set(notJudged.map(workloadKey));
  const owners = evictions
    .filter(({ fate }) => needNoReplacement.includes(fate))
    .map(({ cluster, namespace, workload: { kind, name } }) => ({ cluster, kind, namespace, name }));
  return [...groupBy(owners, workloadKey)].flatMap(([key, all]) =>
    unjudged.has(key) ? [] : { ...all[0], harm: 'leaves', evicted: all.length, destinations: [] },
  );
}

/** A DaemonSet can lose nodes, and keep its pods on them for now. */
export function unharmedTotals(
  workloads: readonly Outcome[],
  losingNodes: readonly InCluster[],
): Impact['unharmed'] {
  const folds = groupBy(workloads, foldOf);
  const losingPods = new Set(workloads.filter(({ kind }) => kind === 'DaemonSet').map(workloadKey));
  const keeping = losingNodes.filter((daemonSet) => !losingPods.has(workloadKey(daemonSet))).length;
  const daemonSets = totalOf(folds.get('daemonSets') ?? []);
  return {
    moves: totalOf(folds.get('moves') ?? []),
    daemonSets: { ...daemonSets, workloads: daemonSets.workloads + keeping },
    leaves: totalOf(folds.get('leaves') ?? []),
  };
}

function totalOf(workloads: readonly Outcome[]): Total {
  const byPool = groupBy(
    workloads.flatMap(({ destinations }) => destinations),
    ({ pool }) => pool,
  );
  return {
    workloads: workloads.length,
    pods: workloads.reduce((sum, { evicted }) => sum + evicted, 0),
    destinations: [...byPool]
      .map(([pool, shares]) => ({ pool, pods: shares.reduce((sum, { pods }) => sum + pods, 0) }))
      .sort((a, b) => b.pods - a.pods),
  };
}
