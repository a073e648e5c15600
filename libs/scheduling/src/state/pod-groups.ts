import type { PodRecord } from '../model';
import { bySubject } from '../subject';

interface Group {
  readonly pods: Set<PodRecord>;
  sorted: readonly PodRecord[] | null;
}

const none: readonly PodRecord[] = [];

/** Pods by a key, such as their node. A pod whose key is undefined is left out. */
export class PodGroups<Key> {
  private readonly groups = new Map<Key, Group>();

  constructor(private readonly keyOf: (pod: PodRecord) => Key | undefined) {}

  add(pod: PodRecord): void {
    const key = this.keyOf(pod);
    if (key === undefined) return;
    let group = this.groups.get(key);
    if (!group) this.groups.set(key, (group = { pods: new Set(), sorted: null }));
    group.pods.add(pod);
    group.sorted = null;
  }

  delete(pod: PodRecord): void {
    const key = this.keyOf(pod);
    if (key === undefined) return;
    const group = this.groups.get(key);
    if (!group?.pods.delete(pod)) return;
    group.sorted = null;
    if (group.pods.size === 0) this.groups.delete(key);
  }

  /** Sorted, and the same list until one of them changes. */
  of(key: Key): readonly PodRecord[] {
    const group = this.groups.get(key);
    return group ? (group.sorted ??= [...group.pods].sort(bySubject)) : none;
  }
}
