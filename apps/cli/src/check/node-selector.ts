import {
  matchesLabelSelector,
  parseLabelSelector,
  type ClusterState,
  type NodeRecord,
} from '@taintdeck/scheduling';
import { UsageError } from '../terminal/failure';

export type NodeFinder = (state: ClusterState) => readonly NodeRecord[];

/** The selector is checked at once, so that a slip is not reported only after a long read. */
export function nodesSelectedBy(selector: string, ifEmpty: string): NodeFinder {
  // An unset shell variable must not select every node.
  if (selector.trim() === '') throw new UsageError(`The selector is empty. ${ifEmpty}`);
  const parsed = parseLabelSelector(selector);
  return (state) => {
    const nodes = state.nodes.filter(({ labels }) => matchesLabelSelector(parsed, labels));
    if (nodes.length === 0) throw new UsageError(`The selector "${selector}" matches no node in the input.`);
    return nodes;
  };
}
