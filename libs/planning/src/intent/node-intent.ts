import { taintsDiffering, type NodeRecord, type Taint } from '@taintdeck/scheduling';
import type { Intent, NodeIntent, TaintRight } from '../fields/intent';
import { plainTaints, taintsChangedBy, withKeys } from '../fields/taints';

export interface DesiredTaints {
  readonly taints: readonly Taint[];
  readonly cordon?: boolean | undefined;
  /** What the request named. It needs the right to these even where they change nothing. */
  readonly named: readonly TaintRight[];
  readonly keepTolerating?: boolean;
}

export function nodeIntent(
  node: Pick<NodeRecord, 'taints' | 'unschedulable'>,
  { taints, cordon, named, keepTolerating }: DesiredTaints,
): NodeIntent {
  const changed = taintsDiffering(taints, node.taints);
  const touched = [...changed, ...named];
  const keys = [...new Set(touched.map(({ key }) => key))];
  const rights = touched.map(({ key, effect }) => [`${key}:${effect ?? ''}`, { key, effect }] as const);
  return {
    type: 'node',
    keys,
    from: plainTaints(withKeys(node.taints, keys)),
    to: plainTaints(withKeys(taints, keys)),
    fence: [],
    cordon: cordon === undefined ? null : { from: node.unschedulable, to: cordon },
    rights: [...new Map(rights).values()],
    ...(keepTolerating && { keepTolerating }),
  };
}

export function addsNoExecute({ intent }: { readonly intent: Intent }): boolean {
  return intent.type === 'node' && taintsChangedBy(intent).add.some(({ effect }) => effect === 'NoExecute');
}

/** The taints that the request asked for, also where the node has them already. */
export function askedTaints({ to, rights }: NodeIntent): Taint[] {
  return to.filter((taint) => rights.some(({ key, effect }) => key === taint.key && effect === taint.effect));
}
