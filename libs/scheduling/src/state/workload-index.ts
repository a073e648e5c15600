import type { PodRecord, Subject, Workload } from '../model';
import { bySubject, subjectKey } from '../subject';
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
  private lastTaken: Map<string, Workload | undefined> | undefined;

  constructor(private readonly ownership: Ownership) {}

  /** Call before a record leaves and after one arrives: each may belong to another root. */
  touch(record: Owned): void {
    const root = this.ownership.rootOf(record);
    this.touched.set(subjectKey(root), root);
    if (this.ownership.isNamedAsOwner(record)) this.touched.set(subjectKey(record), record);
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
