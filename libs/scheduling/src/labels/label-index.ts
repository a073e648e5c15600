import { groupBy } from '../group-by';
import { kept } from '../kept';
import type { Labels, LabelSelector } from '../model';
import { labelOf, matchesLabelSelector, requirementsIn } from './match-labels';

const indexesByLists = new WeakMap<readonly unknown[], Map<string, Map<string | undefined, unknown[]>>>();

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
    const index = kept(indexes, key, () => groupBy(items, (item) => labelOf(labelsOf(item), key))) as Map<
      string | undefined,
      Item[]
    >;
    const found = [...new Set(values)].flatMap((value) => index.get(value) ?? []);
    if (found.length < fewest.length) fewest = found;
  }
  return fewest.filter((item) => matchesLabelSelector(selector, labelsOf(item)));
}
