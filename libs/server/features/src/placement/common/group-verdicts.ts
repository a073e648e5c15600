import {
  groupView,
  type Draft,
  type groupPlacement,
  type MatrixCell,
  type verdict,
} from '@taintdeck/contract';
import {
  evaluateGroup,
  mayProposeTolerating,
  narrowestTolerations,
  schedulerOf,
  type ClusterState,
  type GroupVerdict,
  type NodeGroup,
  type Verdict,
  type Workload,
} from '@taintdeck/scheduling';
import type { FitNowOn } from './fit-now';

/** A node group, or one node of it, which then keeps the group's id. */
export interface Column extends NodeGroup {
  readonly node?: string;
}

export const namesShown = 10;

/** `judged` holds for each node of `part`. */
export function verdictView(
  workload: Workload,
  judged: Verdict,
  part: NodeGroup,
  nowOn: FitNowOn | undefined,
): Draft<typeof verdict> {
  const proposes =
    judged.fit === 'blocked' &&
    schedulerOf(workload) === undefined &&
    part.nodes.some((node) => mayProposeTolerating(workload, node));
  return {
    fix: proposes ? narrowestTolerations(judged) : [],
    now: judged.schedulable && nowOn ? nowOn(part) : null,
    ...judged,
  };
}

/** Nodes that a toleration would open say more than those that the workload does not select. */
export function partsOf(state: ClusterState, workload: Workload, group: NodeGroup): GroupVerdict[] {
  const isRemote = ({ verdict: { fit } }: GroupVerdict): number => Number(fit === 'not-selected');
  return evaluateGroup(state, workload, group).sort((a, b) => isRemote(a) - isRemote(b));
}

/** The nodes of the group that tolerations and selectors allow. Null when there are none. */
export function allowedPartOf(state: ClusterState, workload: Workload, group: NodeGroup): NodeGroup | null {
  const parts = evaluateGroup(state, workload, group);
  const allowed = parts.filter(({ verdict }) => verdict.schedulable);
  if (allowed.length === 0) return null;
  return allowed.length === parts.length
    ? group
    : { ...group, nodes: allowed.flatMap((part) => part.nodes()) };
}

export function cellOf(parts: readonly GroupVerdict[], running: number | null): MatrixCell {
  return {
    fit: parts[0]?.verdict.fit ?? 'not-selected',
    eligibleNodeCount: parts.reduce((sum, part) => sum + (part.verdict.schedulable ? part.count : 0), 0),
    evictedAfterSeconds: parts[0]?.verdict.evictedAfterSeconds ?? null,
    running,
  };
}

/** A workload's row of the matrix. */
export function cellsOf(
  state: ClusterState,
  workload: Workload,
  columns: readonly Column[],
  runningIn: (column: Column) => number | null,
): MatrixCell[] {
  return columns.map((column) => cellOf(partsOf(state, workload, column), runningIn(column)));
}

export function placementIn(
  state: ClusterState,
  workload: Workload,
  column: Column,
  running: number | null,
  nowOn?: FitNowOn,
): Draft<typeof groupPlacement> {
  const parts = partsOf(state, workload, column);
  return {
    group: groupView(column),
    cell: cellOf(parts, running),
    parts: parts.map((part) => {
      const nodes = parts.length === 1 ? column.nodes : part.nodes();
      return {
        nodeCount: part.count,
        nodes: nodes.slice(0, namesShown).map(({ name }) => name),
        verdict: verdictView(workload, part.verdict, { ...column, nodes }, nowOn),
      };
    }),
  };
}
