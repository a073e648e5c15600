type Compare<K> = (a: K, b: K) => number;

/** Past this many changes, sorting afresh is cheaper than splicing each one in. */
const mostSplices = 200;

/** A sorted array that is never changed once read, and stays the same array until a member changes. */
export class SortedList<K, T extends K> {
  private items: readonly T[] = [];
  private pending: { key: K; item: T | undefined }[] | 'many' = [];

  constructor(
    private readonly compare: Compare<K>,
    private readonly members: () => Iterable<T>,
  ) {}

  changed(key: K, item: T | undefined): void {
    if (this.pending !== 'many' && this.pending.push({ key, item }) > mostSplices) this.pending = 'many';
  }

  read(): readonly T[] {
    if (this.pending === 'many') {
      this.items = [...this.members()].sort(this.compare);
    } else if (this.pending.length > 0) {
      const items = this.items.slice();
      for (const { key, item } of this.pending) {
        const at = positionOf(items, key, this.compare);
        const present = at < items.length && this.compare(items[at] as T, key) === 0;
        items.splice(at, present ? 1 : 0, ...(item === undefined ? [] : [item]));
      }
      this.items = items;
    }
    this.pending = [];
    return this.items;
  }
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
