import { kept } from '../kept';
import type { Labels, LabelSelector, Requirement } from '../model';
import { labelOf, meetsRequirement } from './match-labels';

const requirementsBySelector = new WeakMap<LabelSelector, readonly Requirement[]>();
const indexesByLists = new WeakMap<readonly unknown[], Map<string, Map<string | undefined, unknown[]>>>();

export function requirementsOf(labels: Labels): Requirement[] {
  return Object.entries(labels).map(([key, value]) => ({ key, operator: 'In', values: [value] }));
}

export function requirementsIn(selector: LabelSelector): readonly Requirement[] {
  return (
    requirementsBySelector.get(selector) ??
    kept(requirementsBySelector, selector, () => [
      ...requirementsOf(selector.matchLabels ?? {}),
      ...(selector.matchExpressions ?? []),
    ])
  );
}

/** An absent selector selects nothing. */
export function selects(selector: LabelSelector | null, labels: Labels): boolean {
  if (selector === null) return false;
  for (const each of requirementsIn(selector))
    if (!meetsRequirement(each, labelOf(labels, each.key))) return false;
  return true;
}

/** The items that the selector selects. The list must never change: it is indexed, so that many selectors cost one pass. */
export function selectedIn<Item>(
  items: readonly Item[],
  selector: LabelSelector | null,
  labelsOf: (item: Item) => Labels,
): Item[] {
  if (!selector) return [];
  const indexes = kept(indexesByLists, items, () => new Map());
  let fewest = items;
  for (const { key, operator, values = [] } of requirementsIn(selector)) {
    if (operator !== 'In') continue;
    const index = kept(indexes, key, () => {
      const byValue = new Map<string | undefined, Item[]>();
      for (const item of items) kept(byValue, labelOf(labelsOf(item), key), () => []).push(item);
      return byValue;
    }) as Map<string | undefined, Item[]>;
    const found = [...new Set(values)].flatMap((value) => index.get(value) ?? []);
    if (found.length < fewest.length) fewest = found;
  }
  return fewest.filter((item) => selects(selector, labelsOf(item)));
}
