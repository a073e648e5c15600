import type { Draft, matrixRow } from '@taintdeck/contract';
import { schedulerOf, subjectKey, type ClusterState, type Workload } from '@taintdeck/scheduling';
import { LRUCache } from 'lru-cache';
import { cellsOf, type Column } from '../common/group-verdicts';
import type { PodCensus } from '../common/pod-census';

type Row = Draft<typeof matrixRow>;
type KeptRows = LRUCache<string, { readonly basis: readonly unknown[]; readonly row: Row }>;

/** A kept row holds its cells as text, and its pods, which may have gone since. */
const mostCellsAndPods = 60_000;
const keptByColumns = new WeakMap<readonly Column[], KeptRows>();

/** Rows of the unfiltered columns are kept until their workload, its pods, the nodes or the rules change. */
export function matrixRows(
  state: ClusterState,
  census: PodCensus,
  workloads: readonly Workload[],
  columns: readonly Column[],
): Row[] {
  const rowOf = (workload: Workload): Row => {
    const { kind, namespace, name, idle } = workload;
    const tally = census.tally(workload);
    const { running, pending, problems } = tally;
    const cells = cellsOf(state, workload, columns, (column) => tally.runningIn(column));
    return {
      kind,
      namespace,
      name,
      idle,
      running,
      pending,
      scheduler: schedulerOf(workload) ?? null,
      problems,
      cells,
    };
  };
  if (columns !== census.groups) return workloads.map(rowOf);

  const kept: KeptRows = keptByColumns.get(columns) ?? new LRUCache({ maxSize: mostCellsAndPods });
  keptByColumns.set(columns, kept);
  const rules = [state.settings, state.runtimeClasses, state.admission, state.pools, state.unreadable];
  return workloads.map((workload) => {
    const pods = state.podsOf(workload);
    const basis = [workload, pods.length > 0 && pods, census.fitsNowhere(workload), ...rules];
    const key = subjectKey(workload);
    const last = kept.get(key);
    if (last?.basis.every((part, at) => part === basis[at])) return last.row;
    const row = rowOf(workload);
    kept.set(key, { basis, row }, { size: 1 + columns.length + pods.length });
    return row;
  });
}
