type Compare<K> = (a: K, b: K) => number;

/** An item that has come or changed, or without `item`, one that has gone. */
export interface ListChange<K, T> {
  readonly key: K;
  readonly item: T | undefined;
}

/** Past this many changes, sorting afresh is cheaper than splicing each one in. */
export const mostSplices = 200;

/** A sorted array that is never changed once read, and stays the same array until a member changes. */
export class SortedList<K, T extends K> {
  private items: readonly T[] = [];
  private pending: ListChange<K, T>[] | 'many' = [];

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
      this.items = spliced(this.items, this.pending, this.compare);
    }
    this.pending = [];
    return this.items;
  }
}

export function spliced<K, T extends K>(
  sorted: readonly T[],
  changes: readonly ListChange<K, T>[],
  compare: Compare<K>,
): T[] {
  const items = sorted.slice();
  for (const { key, item } of changes) {
    const at = positionOf(items, key, compare);
    const present = at < items.length && compare(items[at] as T, key) === 0;
    items.splice(at, present ? 1 : 0, ...(item === undefined ? [] : [item]));
  }
  return items;
}

/** What left and what came, by identity. It looks into none of the items that both lists hold. */
export function differenceOfSorted<T>(
  before: readonly T[],
  after: readonly T[],
  compare: Compare<T>,
): { left: T[]; came: T[] } {
  const [left, came]: [T[], T[]] = [[], []];
  let [inBefore, inAfter] = [0, 0];
  while (inBefore < before.length && inAfter < after.length) {
    const was = before[inBefore] as T;
    const is = after[inAfter] as T;
    if (was === is) {
      inBefore++;
      inAfter++;
    } else if (compare(was, is) <= 0) left.push(before[inBefore++] as T);
    else came.push(after[inAfter++] as T);
  }
  return { left: left.concat(before.slice(inBefore)), came: came.concat(after.slice(inAfter)) };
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
