import {
  formatTaint,
  isFinished,
  judgeGroup,
  nodeGroupsOf,
  type ClusterState,
  type GroupVerdict,
  type NodeGroup,
  type Workload,
} from '@taintdeck/scheduling';
import { foldedTable, headerRow, table, type Row } from '../terminal/table';
import type { Line, Span } from '../terminal/terminal';
import { looks } from '../terminal/verdict-sentences';
import { duration, someOf } from '../terminal/wording';

export interface Column {
  readonly label: string;
  readonly group: NodeGroup;
}

/** A group's own name lists its taints, which is too long to head a column. */
export function columnsOf(state: ClusterState): Column[] {
  const used = new Map<string, number>();
  return nodeGroupsOf(state).map((group) => {
    const [first, second] = group.nodes;
    const short = first && !second && first.name.length <= 24 ? first.name : 'nodes';
    const name = group.pool || short;
    const count = (used.get(name) ?? 0) + 1;
    used.set(name, count);
    return { group, label: count === 1 ? name : `${name}#${count}` };
  });
}

export function groupLines(columns: readonly Column[]): Line[] {
  const rows = columns.flatMap(({ label, group }): Row[] => {
    const marks = [...(group.unschedulable ? ['cordoned'] : []), ...group.taints.map(formatTaint)];
    const members = someOf(
      group.nodes.map(({ name }) => name),
      1,
    );
    return [
      [label, members, marks[0] ?? { text: 'none', tone: 'dim' }],
      ...marks.slice(1).map((mark) => ['', '', mark]),
    ];
  });
  return table([headerRow('GROUP', 'NODES', 'TAINTS'), ...rows]);
}

function cell(parts: readonly GroupVerdict[], size: number, pods: number): Span | string {
  const [best] = parts.some(({ verdict }) => verdict.schedulable)
    ? parts
    : parts.toSorted((a, b) => Number(b.verdict.fit === 'blocked') - Number(a.verdict.fit === 'blocked'));
  if (!best) return '';
  const { fit, evictedAfterSeconds } = best.verdict;
  const { shape, word, tone } = looks[fit];
  const words = [
    shape,
    word,
    fit === 'evicted-later' ? duration(evictedAfterSeconds ?? 0) : '',
    best.count < size ? `${best.count}/${size}` : '',
    pods > 0 ? `(${pods})` : '',
  ];
  return { text: words.filter(Boolean).join(' '), tone };
}

export function* matrixLines(
  state: ClusterState,
  columns: readonly Column[],
  width: number,
): Generator<Line> {
  const columnOf = new Map(columns.flatMap((column) => column.group.nodes.map(({ name }) => [name, column])));
  const row = (workload: Workload): Row => {
    const pods = new Map<Column | undefined, number>();
    for (const pod of state.podsOf(workload)) {
      const { nodeName } = pod;
      if (nodeName === null || isFinished(pod)) continue;
      pods.set(columnOf.get(nodeName), (pods.get(columnOf.get(nodeName)) ?? 0) + 1);
    }
    const cells = columns.map((column) =>
      cell(judgeGroup(state, workload, column.group), column.group.nodes.length, pods.get(column) ?? 0),
    );
    return [`${workload.namespace}/${workload.name}`, { text: workload.kind, tone: 'dim' }, ...cells];
  };
  const heads = columns.map(({ label, group }) => `${label} ×${group.nodes.length}`);
  yield* foldedTable([headerRow('WORKLOAD', 'KIND', ...heads), ...state.workloads.map(row)], 2, width);
  yield '';
  yield [
    {
      text: '(3): pods there now.  2/6: holds for 2 of the 6 nodes.  Free capacity is not judged.',
      tone: 'dim',
    },
  ];
}
