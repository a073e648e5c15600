import {
  matchesLabelSelector,
  parseLabelSelector,
  poolLabelOf,
  poolOf,
  type ClusterState,
  type NodeRecord,
} from '@taintdeck/scheduling';
import type { NodeChoice } from '../store/plan-model';

/** A choice with neither selector nor pool takes every node. */
export function chooseNodes(state: ClusterState, { selector = '', pool }: NodeChoice): NodeRecord[] {
  const parsed = parseLabelSelector(selector);
  const poolLabel = poolLabelOf(state);
  return state.nodes.filter(
    (node) =>
      matchesLabelSelector(parsed, node.labels) && (pool === undefined || poolOf(node, poolLabel) === pool),
  );
}
