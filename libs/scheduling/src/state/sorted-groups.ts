import { kept } from '../kept';
import { type ListChange, withChanges } from './sorted-list';

const none: readonly never[] = [];

/** Bounds the queue of a store that nobody reads, yet holds the first list of the largest cluster. */
const mostQueued = 200_000;

/**
 * Sorted lists by name, such as the pods of each node. No list is ever changed: a snapshot copies those with
 * changes queued and shares the rest with the snapshot before it.
 */
export class SortedGroups<T> {
  /** Each group's place in `lists`. Snapshots share it, so a place is never changed or given away. */
  private places = new Map<string, number>();
  private lists: readonly (readonly T[])[] = none;
  private filledCount = 0;
  private readonly queued = new Map<string, ListChange<T, T>[]>();
  private readonly emptied = new Set<string>();
  private queuedCount = 0;

  constructor(private readonly compare: (a: T, b: T) => number) {}

  update(group: string, item: T, present: boolean): void {
    kept(this.queued, group, () => []).push({ key: item, item: present ? item : undefined });
    if (++this.queuedCount > mostQueued) this.applyQueued();
  }

  replace(group: string, items: readonly T[]): void {
    this.emptied.add(group);
    this.queued.set(
      group,
      items.map((item) => ({ key: item, item })),
    );
  }

  snapshot(): (group: string) => readonly T[] {
    this.applyQueued();
    const { places, lists } = this;
    return (group) => lists[places.get(group) ?? lists.length] ?? none;
  }

  private applyQueued(): void {
    if (this.queued.size === 0) return;
    const lists = this.lists.slice();
    for (const [group, changes] of this.queued) {
      const place = kept(this.places, group, () => lists.length);
      const before = lists[place] ?? none;
      const after = withChanges(this.emptied.has(group) ? none : before, changes, this.compare);
      lists[place] = after.length > 0 ? after : none;
      this.filledCount += Math.sign(after.length) - Math.sign(before.length);
    }
    this.lists = lists;
    this.queued.clear();
    this.emptied.clear();
    this.queuedCount = 0;
    if (lists.length > 2 * this.filledCount) this.forgetEmpty();
  }

  /** Jobs and nodes come and go under ever new names. Earlier snapshots keep the earlier places. */
  private forgetEmpty(): void {
    const filled = [...this.places.keys()].filter((_, place) => this.lists[place] !== none);
    this.places = new Map(filled.map((group, place) => [group, place]));
    this.lists = this.lists.filter((list) => list !== none);
  }
}
