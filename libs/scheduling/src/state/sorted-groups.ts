import { kept } from '../kept';
import { byName } from '../subject';
import { findSorted, type ListChange, withChanges } from './sorted-list';

interface Group<T> {
  readonly name: string;
  readonly items: readonly T[];
}

const none: readonly never[] = [];

/** Bounds the queue of a store that nobody reads, yet holds the first list of the largest cluster. */
const mostQueued = 200_000;

/**
 * Sorted lists by name, such as the pods of each node. No list is ever changed: a snapshot copies those with
 * changes queued and shares the rest with the snapshot before it.
 */
export class SortedGroups<T> {
  private groups: readonly Group<T>[] = none;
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
    const { groups } = this;
    return (group) => itemsOf(groups, group);
  }

  private applyQueued(): void {
    const changed = [...this.queued].map(([name, changes]) => {
      const before = this.emptied.has(name) ? none : itemsOf(this.groups, name);
      const items = withChanges(before, changes, this.compare);
      return { key: { name }, item: items.length > 0 ? { name, items } : undefined };
    });
    this.groups = withChanges(this.groups, changed, byName);
    this.queued.clear();
    this.emptied.clear();
    this.queuedCount = 0;
  }
}

function itemsOf<T>(groups: readonly Group<T>[], name: string): readonly T[] {
  return findSorted(groups, { name }, byName)?.items ?? none;
}
