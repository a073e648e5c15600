import {
  groupFitter,
  evaluateGroup,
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
    parts: evaluateGroup(state, workload, column.group),
    obstacles: [],
  }));
  const placedForGood =
    workload.kind === 'Pod' && state.podsOf(workload).some(({ nodeName }) => nodeName !== null);
  if (workload.idle || placedForGood) return { workload, cells, notJudged: [] };
  const fitIn = groupFitter(state, workload);
  const withObstacles = (cell: Cell): Cell => {
    const allowed = cell.parts.some(({ verdict, count }) => verdict.schedulable && count > 0);
    if (!allowed || fitIn(cell.column.sample).fitting > 0) return cell;
    const { fitting, obstacles } = fitIn(cell.column.group);
    return fitting > 0
      ? cell
      : { ...cell, obstacles: obstacles.filter(({ filter }) => !staticFilters.has(filter)) };
  };
  return { workload, cells: cells.map(withObstacles), notJudged: unjudgedParts(state, workload) };
}

export function rowsOf(state: ClusterState, columns: readonly Column[]): WorkloadRow[] {
  return state.workloads.map((workload) => rowOf(state, workload, columns));
}
