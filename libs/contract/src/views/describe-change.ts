import { formatTaint, formatToleration, type Taint, type Toleration } from '@taintdeck/scheduling';
import type { Change } from '../operations/changes';

interface Sides<Item> {
  readonly before: readonly Item[];
  readonly after: readonly Item[];
}

type Recorded = Pick<Change, 'subject' | 'before' | 'after'>;

/** The lists of a change, typed: a node's are taints, and a workload's are tolerations. */
export function listsOf({ subject, before, after }: Recorded): {
  readonly taints?: Sides<Taint>;
  readonly tolerations?: Sides<Toleration>;
} {
  if (!Array.isArray(before) || !Array.isArray(after)) return {};
  return { [subject.kind === 'Node' ? 'taints' : 'tolerations']: { before, after } };
}

/** What a change added and removed, as kubectl writes it. */
export function describeChange(change: Recorded): { added: string[]; removed: string[] } {
  const { taints, tolerations } = listsOf(change);
  const textsOf = (side: 'before' | 'after'): string[] =>
    taints?.[side].map(formatTaint) ?? tolerations?.[side].map(formatToleration) ?? [];
  const [before, after] = [textsOf('before'), textsOf('after')];
  return {
    added: after.filter((text) => !before.includes(text)),
    removed: before.filter((text) => !after.includes(text)),
  };
}
