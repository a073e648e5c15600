type Compare<K> = (a: K, b: K) => number;

/** An item that has come or changed, or without `item`, one that has gone. */
export interface ListChange<K, T> {
  readonly key: K;
  readonly item: T | undefined;
}

/** The same list if there is no change, else a new one. Of several changes to one key the last counts. */
export function withChanges<K, T extends K>(
  sorted: readonly T[],
  changes: readonly ListChange<K, T>[],
  compare: Compare<K>,
): readonly T[] {
  if (changes.length === 0) return sorted;
  const items = sorted.slice();
  // In order, so that filling an empty list only ever appends.
  for (const { key, item } of changes.toSorted((a, b) => compare(a.key, b.key))) {
    const at = positionOf(items, key, compare);
    const present = at < items.length && compare(items[at] as T, key) === 0;
    items.splice(at, present ? 1 : 0, ...(item === undefined ? [] : [item]));
  }
  return items;
}

export function findSorted<K, T extends K>(items: readonly T[], key: K, compare: Compare<K>): T | undefined {
  const item = items[positionOf(items, key, compare)];
  return item !== undefined && compare(item, key) === 0 ? item : undefined;
}

function positionOf<K>(items: readonly K[], key: K, compare: Compare<K>): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compare(items[middle] as K, key) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
