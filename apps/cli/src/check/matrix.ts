import {
  formatTaint,
  isFinished,
  matrixGroupsOf,
  type ClusterState,
  type NodeGroup,
} from '@taintdeck/scheduling';
import { foldedTable, headerRow, table, type Row } from '../terminal/table';
import type { Line, Span } from '../terminal/terminal';
import { looks, marks } from '../terminal/verdict-sentences';
import { duration, someOf } from '../terminal/wording';
import type { Cell, WorkloadRow } from './rows';

export interface Column {
  readonly label: string;
  readonly group: NodeGroup;
  /** A few of its nodes. One of them nearly always has room, which spares trying thousands. */
  readonly sample: NodeGroup;
}

const sampleSize = 6;

/** A group's own name lists its taints, which is too long to head a column. */
export function columnsOf(state: ClusterState): Column[] {
  const used = new Map<string, number>();
  return matrixGroupsOf(state).map((group) => {
    const [first, second] = group.nodes;
    const short = first && !second && first.name.length <= 24 ? first.name : 'nodes';
    const name = group.pool || short;
    const count = (used.get(name) ?? 0) + 1;
    used.set(name, count);
    return {
      group,
      sample: { ...group, nodes: group.nodes.slice(0, sampleSize) },
      label: count === 1 ? name : `${name}#${count}`,
    };
  });
}

export function groupLines(columns: readonly Column[]): Line[] {
  const rows = columns.flatMap(({ label, group }): Row[] => {
    const marks = [...(group.unschedulable ? ['cordoned'] : []), ...group.taints.map(formatTaint)];
    const members = group.definition
      ? `none; its ${group.definition.kind} ${group.definition.canGrow ? 'can' : 'cannot'} grow`
      : someOf(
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

const filterWords: Readonly<Record<string, string>> = {
  NodeResourcesFit: 'resources',
  NodePorts: 'ports',
  InterPodAffinity: 'pod affinity',
  PodTopologySpread: 'spread',
  VolumeBinding: 'volume',
  VolumeZone: 'volume',
  VolumeRestrictions: 'volume',
  NodeVolumeLimits: 'volume limit',
  SchedulingGates: 'gates',
};

function cellText(
  { column, parts, obstacles: [obstacle] }: Cell,
  pods: number,
  foreign: boolean,
): Span | string {
  const size = column.group.nodes.length;
  const running = pods > 0 ? ` (${pods})` : '';
  if (foreign) return { text: `? not judged${running}`, tone: 'dim' };
  if (obstacle) {
    const cause = filterWords[obstacle.filter] ?? obstacle.filter;
    const { shape, word, tone } = marks['not-now'];
    return { text: `${shape} ${word}: ${cause}${running}`, tone };
  }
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
  ];
  return { text: words.filter(Boolean).join(' ') + running, tone };
}

export function* matrixLines(
  state: ClusterState,
  columns: readonly Column[],
  rows: readonly WorkloadRow[],
  width: number,
): Generator<Line> {
  const columnOf = new Map(columns.flatMap((column) => column.group.nodes.map(({ name }) => [name, column])));
  const row = ({ workload, cells, notJudged }: WorkloadRow): Row => {
    const pods = new Map<Column | undefined, number>();
    for (const pod of state.podsOf(workload)) {
      const { nodeName } = pod;
      if (nodeName === null || isFinished(pod)) continue;
      pods.set(columnOf.get(nodeName), (pods.get(columnOf.get(nodeName)) ?? 0) + 1);
    }
    const foreign = notJudged.some(({ code }) => code === 'unjudged_scheduler');
    const texts = cells.map((cell) => cellText(cell, pods.get(cell.column) ?? 0, foreign));
    return [`${workload.namespace}/${workload.name}`, { text: workload.kind, tone: 'dim' }, ...texts];
  };
  const heads = columns.map(({ label, group }) => `${label} ×${group.nodes.length}`);
  yield* foldedTable([headerRow('WORKLOAD', 'KIND', ...heads), ...rows.map(row)], 2, width);
  yield '';
  const legend = [
    ...(state.unreadable.includes('Pod') ? [] : ['(3): pods there now.']),
    '2/6: holds for 2 of the 6 nodes.',
    'not now: allowed, but no node there could take one more pod.',
    ...(columns.some(({ group }) => group.definition)
      ? ['×0: a pool with no node, judged by the node it would make.']
      : []),
  ];
  yield [{ text: legend.join('  '), tone: 'dim' }];
}
