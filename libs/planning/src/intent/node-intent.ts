import {
  cordonTaint,
  formatTaint,
  reason,
  sameTaintIdentity,
  sameTaints,
  taintsMissingFrom,
  type NodeRecord,
  type Taint,
} from '@taintdeck/scheduling';
import { plainTaints, type EditableFields } from '../fields/fields';
import type { Decision } from './intent';

/** A null effect stands for any one: `key-` on a node that lacks the key names none. */
export interface TaintRight {
  readonly key: string;
  readonly effect: string | null;
}

/** What is to become of some keys of one node. Its other taints are none of the plan's business. */
export interface NodeIntent {
  readonly type: 'node';
  readonly keys: readonly string[];
  /** The node's taints with those keys: as previewed, and as wanted. */
  readonly from: readonly Taint[];
  readonly to: readonly Taint[];
  /** NoSchedule twins to write before any NoExecute. */
  readonly fence: readonly Taint[];
  /** Those of `fence` that a stopped plan left on the node, and that this one takes over. */
  readonly inherited?: readonly Taint[];
  readonly cordon: { readonly from: boolean; readonly to: boolean } | null;
  readonly rights: readonly TaintRight[];
}

export type NodeState = Pick<NodeRecord, 'taints' | 'unschedulable'>;

export interface NodeWish {
  readonly taints: readonly Taint[];
  readonly cordon?: boolean | undefined;
  /** What the request named. It needs the right to these even where they change nothing. */
  readonly named: readonly TaintRight[];
}

export function nodeIntent(node: NodeState, { taints, cordon, named }: NodeWish): NodeIntent {
  const changed = [...taintsMissingFrom(taints, node.taints), ...taintsMissingFrom(node.taints, taints)];
  const touched = [...changed, ...named];
  const keys = [...new Set(touched.map(({ key }) => key))];
  const rights = [...touched, ...(cordon === undefined ? [] : [cordonTaint])].map(
    ({ key, effect }) => [`${key}:${effect ?? ''}`, { key, effect }] as const,
  );
  return {
    type: 'node',
    keys,
    from: plainTaints(withKeys(node.taints, keys)),
    to: plainTaints(withKeys(taints, keys)),
    fence: [],
    cordon: cordon === undefined ? null : { from: node.unschedulable, to: cordon },
    rights: [...new Map(rights).values()],
  };
}

export function withKeys(taints: readonly Taint[], keys: readonly string[]): Taint[] {
  return taints.filter(({ key }) => keys.includes(key));
}

export function withFence(taints: readonly Taint[], fence: readonly Taint[]): Taint[] {
  return [...fence, ...taints.filter((taint) => !fence.some((twin) => sameTaintIdentity(twin, taint)))];
}

/** The twins that nobody asked for, which the final write lifts. */
export function lentFence({ fence, to }: NodeIntent): Taint[] {
  return taintsMissingFrom(fence, to);
}

export interface NodeStage {
  readonly goal: 'fence' | 'final';
  /** A twin that someone else put there is their edit, and not ours to lift. */
  readonly mayBeFenced: boolean;
}

export function decideNode(intent: NodeIntent, node: NodeState, { goal, mayBeFenced }: NodeStage): Decision {
  const fenced = withFence(intent.from, intent.fence);
  let taints = node.taints;
  for (const key of intent.keys) {
    const present = withKeys(node.taints, [key]);
    const isAt = (state: readonly Taint[]): boolean => sameTaints(present, withKeys(state, [key]));
    if (isAt(intent.to)) continue;
    if (
      !isAt(intent.from) &&
      !((mayBeFenced || withKeys(intent.inherited ?? [], [key]).length > 0) && isAt(fenced))
    ) {
      const now = present.map(formatTaint).join(', ');
      return {
        outcome: 'conflict',
        reason: reason(now ? 'step_key_changed' : 'step_key_removed', { key, now }),
      };
    }
    const wanted = withKeys(goal === 'fence' ? fenced : intent.to, [key]);
    const unwanted = taintsMissingFrom(present, wanted);
    taints = [...taintsMissingFrom(wanted, present), ...taints.filter((taint) => !unwanted.includes(taint))];
  }
  const { cordon } = intent;
  const cordonDiffers = cordon !== null && cordon.to !== node.unschedulable;
  if (cordonDiffers && cordon.from === cordon.to) {
    return { outcome: 'conflict', reason: reason('step_cordon_changed') };
  }
  const after: EditableFields = {
    ...(!sameTaints(taints, node.taints) && { taints }),
    ...(cordonDiffers && goal === 'final' && { cordon: cordon.to }),
  };
  return Object.keys(after).length === 0 ? { outcome: 'reached' } : { outcome: 'write', after };
}

export function taintsChangedBy({ from, to }: NodeIntent): { add: Taint[]; remove: Taint[] } {
  return {
    add: taintsMissingFrom(to, from),
    remove: from.filter((taint) => !to.some((kept) => sameTaintIdentity(kept, taint))),
  };
}

export function nodeShows(intent: NodeIntent, { taints, cordon }: EditableFields): boolean {
  if (cordon !== undefined && intent.cordon && cordon !== intent.cordon.to) return false;
  if (!taints) return true;
  const { add, remove } = taintsChangedBy(intent);
  const lingers = remove.some((gone) => taints.some((taint) => sameTaintIdentity(taint, gone)));
  return taintsMissingFrom(add, taints).length === 0 && !lingers;
}
