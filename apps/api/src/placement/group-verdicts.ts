import {
  groupView,
  type Draft,
  type groupPlacement,
  type MatrixCell,
  type verdict,
} from '@taintdeck/contract';
import {
  judgeGroup,
  narrowestTolerations,
  placementOf,
  type ClusterState,
  type GroupVerdict,
  type NodeGroup,
  type Verdict,
  type Workload,
} from '@taintdeck/scheduling';

/** A node group, or one node of it, which then keeps the group's id. */
export interface Column extends NodeGroup {
  readonly node?: string;
}

export const namesShown = 10;

export function verdictView(judged: Verdict): Draft<typeof verdict> {
  return { fix: judged.fit === 'blocked' ? narrowestTolerations(judged) : [], ...judged };
}

/** Nodes that a toleration would open say more than those that the workload does not select. */
export function partsOf(state: ClusterState, workload: Workload, group: NodeGroup): GroupVerdict[] {
  const isRemote = ({ verdict: { fit } }: GroupVerdict): number => Number(fit === 'not-selected');
  return judgeGroup(state, workload, group).sort((a, b) => isRemote(a) - isRemote(b));
}

export function cellOf(parts: readonly GroupVerdict[], running: number | null): MatrixCell {
  return {
    fit: parts[0]?.verdict.fit ?? 'not-selected',
    eligibleNodeCount: parts.reduce((sum, part) => sum + (part.verdict.schedulable ? part.count : 0), 0),
    evictedAfterSeconds: parts[0]?.verdict.evictedAfterSeconds ?? null,
    running,
  };
}

const emptyCells = new WeakMap<object, WeakMap<NodeGroup, MatrixCell>>();

/** A workload's row. Each cell is judged once for a class of workloads, for as long as its group stands. */
export function cellsOf(
  state: ClusterState,
  workload: Workload,
  columns: readonly Column[],
  runningIn: (column: Column) => number | null,
): MatrixCell[] {
  const key = placementOf(state).classOf(workload);
  const byGroup = emptyCells.get(key) ?? new WeakMap<NodeGroup, MatrixCell>();
  emptyCells.set(key, byGroup);
  return columns.map((column) => {
    let cell = byGroup.get(column);
    if (!cell) byGroup.set(column, (cell = cellOf(partsOf(state, workload, column), 0)));
    const running = runningIn(column);
    return running === 0 ? cell : { ...cell, running };
  });
}

export function placementIn(
  state: ClusterState,
  workload: Workload,
  column: Column,
  running: number | null,
): Draft<typeof groupPlacement> {
  const parts = partsOf(state, workload, column);
  return {
    group: groupView(column),
    cell: cellOf(parts, running),
    parts: parts.map((part) => ({
      nodeCount: part.count,
      nodes: part
        .nodes()
        .slice(0, namesShown)
        .map(({ name }) => name),
      verdict: verdictView(part.verdict),
    })),
  };
}
