import {
  groupFits,
  judgeGroup,
  unjudgedParts,
  type ClusterState,
  type GroupVerdict,
  type Obstacle,
  type Reason,
  type Workload,
} from '@taintdeck/scheduling';
import type { Column } from './matrix';

export interface Cell {
  readonly column: Column;
  readonly parts: readonly GroupVerdict[];
  /** Why none of the nodes that allow the workload could take one more pod now. Empty when one could. */
  readonly obstacles: readonly Obstacle[];
}

export interface WorkloadRow {
  readonly workload: Workload;
  readonly cells: readonly Cell[];
  readonly notJudged: readonly Reason[];
}

/** The verdicts already give these. */
const staticFilters = new Set(['NodeUnschedulable', 'NodeName', 'TaintToleration', 'NodeAffinity']);

function rowOf(state: ClusterState, workload: Workload, columns: readonly Column[]): WorkloadRow {
  const cells = columns.map((column): Cell => ({
    column,
    parts: judgeGroup(state, workload, column.group),
    obstacles: [],
  }));
  const placedForGood =
    workload.kind === 'Pod' && state.podsOf(workload).some(({ nodeName }) => nodeName !== null);
  if (workload.idle || placedForGood) return { workload, cells, notJudged: [] };
  const allowed = cells.filter(({ parts }) =>
    parts.some(({ verdict, count }) => verdict.schedulable && count > 0),
  );
  const fits = groupFits(
    state,
    workload,
    allowed.map(({ column }) => column.group),
  );
  const closed = new Map(
    fits.filter(({ fitting }) => fitting === 0).map(({ group, obstacles }) => [group, obstacles]),
  );
  return {
    workload,
    notJudged: unjudgedParts(state, workload),
    cells: cells.map((cell) => {
      const obstacles = closed.get(cell.column.group)?.filter(({ filter }) => !staticFilters.has(filter));
      return obstacles ? { ...cell, obstacles } : cell;
    }),
  };
}

export function rowsOf(state: ClusterState, columns: readonly Column[]): WorkloadRow[] {
  return state.workloads.map((workload) => rowOf(state, workload, columns));
}
