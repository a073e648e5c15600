import {
  formatTaint,
  formatTerm,
  formatToleration,
  type Labels,
  type NodeSelectorTerm,
  type Taint,
  type Toleration,
} from '@taintdeck/scheduling';
import type { Change } from '../operations/changes';

interface Sides<Item> {
  readonly before: readonly Item[];
  readonly after: readonly Item[];
}

type Recorded = Pick<Change, 'type' | 'subject' | 'before' | 'after'>;

/** The lists of a change, typed: a node's are taints, and a workload's are tolerations. */
export function listsOf({ subject, before, after }: Recorded): {
  readonly taints?: Sides<Taint>;
  readonly tolerations?: Sides<Toleration>;
} {
  if (!Array.isArray(before) || !Array.isArray(after)) return {};
  return { [subject.kind === 'Node' ? 'taints' : 'tolerations']: { before, after } };
}

export function labelTexts(labels: Labels): string[] {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .sort();
}

/** A node must match all of the selector, and one of the affinity's terms. */
export function selectorTexts(selectors: { nodeSelector: Labels; requiredAffinity?: unknown }): string[] {
  const terms = (selectors.requiredAffinity ?? []) as readonly NodeSelectorTerm[];
  return [...labelTexts(selectors.nodeSelector), ...terms.map((term) => `affinity: ${formatTerm(term)}`)];
}

/** Each side of a change as kubectl writes it; null for a change that has no lists. */
export function textsOf(change: Recorded): Sides<string> | null {
  const each = <Side>(
    sides: { before?: Side; after?: Side },
    texts: (side: Side) => string[],
  ): Sides<string> => ({
    before: texts(sides.before as Side),
    after: texts(sides.after as Side),
  });
  if (change.type === 'labels') return each(change as object, labelTexts);
  if (change.type === 'selectors') return each(change as object, selectorTexts);
  const { taints, tolerations } = listsOf(change);
  if (taints) return each(taints, (list) => list.map(formatTaint));
  return tolerations ? each(tolerations, (list) => list.map(formatToleration)) : null;
}

export function describeChange(change: Recorded): { added: string[]; removed: string[] } {
  const { before = [], after = [] } = textsOf(change) ?? {};
  return {
    added: after.filter((text) => !before.includes(text)),
    removed: before.filter((text) => !after.includes(text)),
  };
}

export function brokeGlass({ approver, approvedBy }: Change): boolean {
  return approvedBy !== null && approver !== approvedBy.name;
}
