import type { Draft, matrixRow } from '@taintdeck/contract';
import { schedulerOf, type ClusterState, type Workload } from '@taintdeck/scheduling';
import { cellsOf, type Column } from '../common/group-verdicts';
import type { PodCensus } from '../common/pod-census';

export function matrixRows(
  state: ClusterState,
  census: PodCensus,
  workloads: readonly Workload[],
  columns: readonly Column[],
): Draft<typeof matrixRow>[] {
  return workloads.map((workload) => {
    const { kind, namespace, name, idle } = workload;
    const { runningIn, ...tally } = census.tally(workload);
    const cells = cellsOf(state, workload, columns, runningIn);
    return { kind, namespace, name, idle, ...tally, scheduler: schedulerOf(workload) ?? null, cells };
  });
}
