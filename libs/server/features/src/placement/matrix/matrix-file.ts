import { renderReason, type MatrixCell } from '@taintdeck/contract';
import { exportFile, type Columns, type Download } from '@taintdeck/platform';
import {
  formatTaint,
  schedulerOf,
  type ClusterState,
  type NodeGroup,
  type Verdict,
  type Workload,
} from '@taintdeck/scheduling';
import type { Gap } from '../../history/gaps/gaps';
import { cellOf, partsOf } from '../common/group-verdicts';
import { PodCensus } from '../common/pod-census';

interface Line {
  readonly workload: Workload;
  readonly group: NodeGroup;
  readonly cell: MatrixCell;
  readonly verdict: Verdict | undefined;
}

const linesPerBatch = 200;

export function matrixFile(
  cluster: string,
  state: ClusterState,
  workloads: readonly Workload[],
  groups: readonly NodeGroup[],
  gaps: readonly Gap[],
): Download {
  const gap = gaps.map(({ reason }) => renderReason(reason)).join(' ');
  const columns: Columns<Line> = {
    cluster: () => cluster,
    namespace: ({ workload }) => workload.namespace,
    kind: ({ workload }) => workload.kind,
    name: ({ workload }) => workload.name,
    group: ({ group }) => group.name,
    pool: ({ group }) => group.pool,
    taints: ({ group }) => group.taints.map(formatTaint).join(' '),
    nodes: ({ group }) => group.nodes.length,
    fit: ({ cell }) => cell.fit,
    eligibleNodes: ({ cell }) => cell.eligibleNodeCount,
    running: ({ cell }) => cell.running ?? 'unknown',
    // Where no pod can land, a delay would read as an eviction that is due.
    evictedAfterSeconds: ({ cell }) => (cell.fit === 'evicted-later' ? cell.evictedAfterSeconds : null),
    blockers: ({ verdict }) => verdict?.blockers.map(({ reason }) => renderReason(reason)).join(' '),
    emptyPool: ({ group: { definition } }) => definition && (definition.canGrow ? 'can-grow' : 'cannot-grow'),
    scheduler: ({ workload }) => schedulerOf(workload),
    gap: () => gap,
  };
  const name = `placement-${cluster.replace(/[^\p{L}\p{N}.-]+/gu, '-')}`;
  return exportFile({ name, format: 'csv', columns, batches: linesOf(state, workloads, groups) });
}

function* linesOf(
  state: ClusterState,
  workloads: readonly Workload[],
  groups: readonly NodeGroup[],
): Generator<Line[]> {
  const census = new PodCensus(state);
  let lines: Line[] = [];
  for (const workload of workloads) {
    const tally = census.tally(workload);
    for (const group of groups) {
      const parts = partsOf(state, workload, group);
      lines.push({
        workload,
        group,
        cell: cellOf(parts, tally.runningIn(group)),
        verdict: parts[0]?.verdict,
      });
      if (lines.length < linesPerBatch) continue;
      yield lines;
      lines = [];
    }
  }
  yield lines;
}
