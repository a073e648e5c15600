import { isClosed, type Draft, type matrixRowNow } from '@taintdeck/contract';
import { unjudgedParts, type ClusterState, type Workload } from '@taintdeck/scheduling';
import { awaitsNode, fitNowOf } from '../common/fit-now';
import { allowedPartOf, type Column } from '../common/group-verdicts';

type RowNow = Draft<typeof matrixRowNow>;

const nodesTriedFirst = 16;

/** For each workload, the columns that allow it but have no node for one more pod. A step is one cell. */
export function* closedCellSteps(
  whole: ClusterState,
  workloads: readonly Workload[],
  columns: readonly Column[],
): Generator<void, RowNow[]> {
  const rows: RowNow[] = [];
  for (const workload of workloads) {
    const { kind, namespace, name } = workload;
    const asked = !workload.idle && awaitsNode(whole, workload);
    const closed = asked ? yield* closedCells(whole, workload, columns) : [];
    rows.push({
      kind,
      namespace,
      name,
      closed,
      notJudged: workload.idle ? [] : unjudgedParts(whole, workload),
    });
    yield;
  }
  return rows;
}

function* closedCells(
  whole: ClusterState,
  workload: Workload,
  columns: readonly Column[],
): Generator<void, RowNow['closed']> {
  const nowOn = fitNowOf(whole, workload);
  const closed: RowNow['closed'][number][] = [];
  for (const column of columns) {
    const allowed = allowedPartOf(whole, workload, column);
    if (!allowed) continue;
    // Most groups have a place among their first nodes, which spares a pass over thousands.
    const sample = allowed.nodes.slice(0, nodesTriedFirst);
    if (sample.length < allowed.nodes.length && !isClosed(nowOn({ ...allowed, nodes: sample }))) continue;
    const now = nowOn(allowed);
    if (isClosed(now)) closed.push({ id: column.id, node: column.node ?? null, obstacles: now.obstacles });
    yield;
  }
  return closed;
}
