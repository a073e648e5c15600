import { renderReason } from '@taintdeck/contract';
import {
  applyTaintEdit,
  InvalidInput,
  matchesLabelSelector,
  parseLabelSelector,
  parseTaintSpecs,
  type ClusterState,
  type NodeEdit,
  type NodeRecord,
} from '@taintdeck/scheduling';
import { UsageError } from '../failure';

export interface TaintFlags {
  readonly taint?: readonly string[];
  readonly node?: readonly string[];
  readonly selector?: string;
  readonly all?: boolean;
  readonly overwrite?: boolean;
}

/** Each target as it will be. */
export type TaintChange = (state: ClusterState) => NodeEdit[];

function targetFinder({ node: names, selector }: TaintFlags): (state: ClusterState) => readonly NodeRecord[] {
  if (names) {
    return (state) =>
      [...new Set(names)].map((name) => {
        const node = state.node(name);
        if (!node) throw new UsageError(`The input has no node named "${name}".`);
        return node;
      });
  }
  if (selector === undefined) return (state) => state.nodes;
  // An unset shell variable must not select every node.
  if (selector.trim() === '') throw new UsageError('The selector is empty. For every node, use --all.');
  const parsed = parseLabelSelector(selector);
  return (state) => {
    const nodes = state.nodes.filter(({ labels }) => matchesLabelSelector(parsed, labels));
    if (nodes.length === 0) throw new UsageError(`The selector "${selector}" matches no node in the input.`);
    return nodes;
  };
}

/** Checks the flags at once, so that a slip is not reported only after a long read. Null without --taint. */
export function taintChangeOf(flags: TaintFlags): TaintChange | null {
  const ways = [flags.node, flags.selector, flags.all].filter((way) => way !== undefined).length;
  if (!flags.taint) {
    if (ways > 0 || flags.overwrite) throw new UsageError('--node, -l, --all and --overwrite need --taint.');
    return null;
  }
  if (ways !== 1) throw new UsageError('--taint needs exactly one of --node, -l and --all.');
  const edit = parseTaintSpecs(flags.taint);
  const targetsIn = targetFinder(flags);

  function edited({ name, taints, unschedulable }: NodeRecord): NodeEdit {
    try {
      return {
        name,
        unschedulable,
        taints: applyTaintEdit(taints, edit, { overwrite: flags.overwrite ?? false }),
      };
    } catch (error) {
      throw error instanceof InvalidInput ? new UsageError(`${name}: ${renderReason(error.reason)}`) : error;
    }
  }
  return (state) => targetsIn(state).map(edited);
}
