import type { PodRecord, Subject, Workload } from '../model';
import { byName, bySubject, subjectKey } from '../subject';
import { sameWorkload, workloadOfOrphans, workloadOfRecord } from './fold-workload';
import type { Owned, Ownership, Root } from './ownership';
import { SortedList } from './sorted-list';

export interface WorkloadChange {
  readonly before: Workload | undefined;
  readonly after: Workload | undefined;
}

/** The workloads of a cluster, folded again only where a record was touched. */
export class WorkloadIndex {
  private readonly byKey = new Map<string, Workload>();
  private readonly sorted = new SortedList<Subject, Workload>(bySubject, () => this.byKey.values());
  private readonly touched = new Map<string, Root>();
  private readonly podsByKey = new Map<string, readonly PodRecord[]>();
  private lastTaken: Map<string, Workload | undefined> | undefined;

  constructor(private readonly ownership: Ownership) {}

  /** Call before a record leaves and after one arrives: each may belong to another root. */
  touch(record: Owned): void {
    this.touchRoot(this.ownership.rootOf(record));
    if (this.ownership.isNamedAsOwner(record)) this.touchRoot(record);
  }

  /** Sorted by name, and the same list until the workload or one of its pods changes. */
  podsOf(root: Root): readonly PodRecord[] {
    const key = subjectKey(root);
    let pods = this.podsByKey.get(key);
    if (!pods) {
      pods = this.ownership.podsUnder(root).sort(byName);
      if (pods.length > 0) this.podsByKey.set(key, pods);
    }
    return pods;
  }

  list(): readonly Workload[] {
    this.refold();
    return this.sorted.read();
  }

  of(pod: PodRecord): Workload {
    this.refold();
    const root = this.ownership.rootOf(pod);
    return (
      this.byKey.get(subjectKey(root)) ??
      (pod.owner ? workloadOfOrphans(root, [pod]) : undefined) ??
      workloadOfRecord(pod)
    );
  }

  takeChanges(): WorkloadChange[] {
    this.refold();
    const changes = [...(this.lastTaken ?? [])]
      .map(([key, before]) => ({ before, after: this.byKey.get(key) }))
      .filter(({ before, after }) => !sameWorkload(before, after));
    this.lastTaken = new Map();
    return changes;
  }

  private touchRoot(root: Root): void {
    const key = subjectKey(root);
    this.touched.set(key, root);
    this.podsByKey.delete(key);
  }

  private refold(): void {
    if (this.touched.size === 0) return;
    for (const [key, root] of this.touched) {
      const record = this.ownership.recordAt(root);
      const before = this.byKey.get(key);
      if (before && before.controller === record) continue;
      const after = record
        ? workloadOfRecord(record)
        : workloadOfOrphans(root, this.ownership.orphansOf(root));
      if (sameWorkload(before, after)) continue;
      if (after) this.byKey.set(key, after);
      else this.byKey.delete(key);
      this.sorted.changed(root, after);
      if (this.lastTaken && !this.lastTaken.has(key)) this.lastTaken.set(key, before);
    }
    this.touched.clear();
  }
}
