import { unfoldedNodeLimit } from '@taintdeck/contract';
import { formatTaint, type NodeGroup, type NodeRecord } from '@taintdeck/scheduling';
import type { Column } from '../common/group-verdicts';

interface ColumnFilter {
  readonly pool?: string;
  readonly taint?: string;
  readonly unfold?: string;
  readonly firstNode?: number;
}

export function columnsOf(groups: readonly NodeGroup[], filter: ColumnFilter): readonly Column[] {
  const { pool, taint, unfold, firstNode = 0 } = filter;
  return groups
    .filter((group) => pool === undefined || group.pool === pool)
    .filter(
      ({ taints }) =>
        taint === undefined || taints.some((each) => [each.key, formatTaint(each)].includes(taint)),
    )
    .flatMap((group) => {
      const nodes = group.id === unfold ? group.nodes.slice(firstNode, firstNode + unfoldedNodeLimit) : [];
      return [group, ...nodes.map((node) => nodeColumn(group, node))];
    });
}

export function nodeColumn(group: NodeGroup, node: NodeRecord): Column {
  return { ...group, name: node.name, node: node.name, nodes: [node] };
}
