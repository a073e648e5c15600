import { renderReason } from '@taintdeck/contract';
import {
  applyTaintEdit,
  InvalidInput,
  parseTaintSpecs,
  type ClusterState,
  type NodeEdit,
  type NodeRecord,
} from '@taintdeck/scheduling';
import { UsageError } from '../terminal/failure';
import { nodesSelectedBy, type NodeFinder } from './node-selector';

export interface TaintFlags {
  readonly taint?: readonly string[];
  readonly node?: readonly string[];
  readonly selector?: string;
  readonly all?: boolean;
  readonly overwrite?: boolean;
}

/** Each target as it will be. */
export type TaintChange = (state: ClusterState) => NodeEdit[];

function targetFinder({ node: names, selector }: TaintFlags): NodeFinder {
  if (names) {
    return (state) =>
      [...new Set(names)].map((name) => {
        const node = state.node(name);
        if (!node) throw new UsageError(`The input has no node named "${name}".`);
        return node;
      });
  }
  if (selector === undefined) return (state) => state.nodes;
  return nodesSelectedBy(selector, 'For every node, use --all.');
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
