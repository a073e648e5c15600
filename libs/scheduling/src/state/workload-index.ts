import { injectedInto } from '../admission/injected';
import type { ControllerRecord, Injected, PodRecord, Subject, Workload } from '../model';
import { sameValue } from '../same-value';
import { byName, bySubject, subjectKey } from '../subject';
import { sameWorkload, workloadOfOrphans, workloadOfRecord } from './fold-workload';
import type { Owned, Ownership, Root } from './ownership';
import { type ListChange, mostSplices, SortedList, spliced } from './sorted-list';

export interface WorkloadChange {
  readonly before: Workload | undefined;
  readonly after: Workload | undefined;
}

interface PodList {
  readonly pods: readonly PodRecord[];
  readonly since: ListChange<PodRecord, PodRecord>[];
}

/** The workloads of a cluster, folded again only where a record was touched. */
export class WorkloadIndex {
  private readonly byKey = new Map<string, Workload>();
  private readonly sorted = new SortedList<Subject, Workload>(bySubject, () => this.byKey.values());
  private readonly touched = new Map<string, Root>();
  private readonly podsByKey = new Map<string, PodList>();
  private lastTaken: Map<string, Workload | undefined> | undefined;

  constructor(private readonly ownership: Ownership) {}

  /** Call before a record leaves and after one arrives: each may belong to another root. */
  touch(record: Owned, present: boolean): void {
    const root = this.ownership.rootOf(record);
    const isOwner = this.ownership.isNamedAsOwner(record);
    const isLeaf = record.kind === 'Pod' && !isOwner;
    this.touchRoot(root, isLeaf ? { key: record, item: present ? record : undefined } : undefined);
    if (isOwner) this.touchRoot(record);
  }

  /** Sorted by name, and the same list until the workload or one of its pods changes. */
  podsOf(root: Root): readonly PodRecord[] {
    const key = subjectKey(root);
    const last = this.podsByKey.get(key);
    if (last?.since.length === 0) return last.pods;
    const pods = last ? spliced(last.pods, last.since, byName) : this.ownership.podsUnder(root).sort(byName);
    if (pods.length > 0) this.podsByKey.set(key, { pods, since: [] });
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

  /** A list is kept while a tenth of it at most has changed, so that one which nobody reads holds little. */
  private touchRoot(root: Root, change?: ListChange<PodRecord, PodRecord>): void {
    const key = subjectKey(root);
    this.touched.set(key, root);
    const list = this.podsByKey.get(key);
    if (!list) return;
    if (!change || list.since.push(change) > Math.min(list.pods.length / 10, mostSplices))
      this.podsByKey.delete(key);
  }

  private injectedBy(controller: ControllerRecord): Injected | undefined {
    // Its controller places a daemon pod by the template alone, and there is one on every node.
    const newest = controller.kind === 'DaemonSet' ? undefined : this.ownership.newestPodOf(controller);
    return newest && injectedInto(newest.controller, newest.pod);
  }

  private refold(): void {
    if (this.touched.size === 0) return;
    for (const [key, root] of this.touched) {
      const record = this.ownership.recordAt(root);
      const before = this.byKey.get(key);
      if (before && before.controller === record && sameValue(before.injected, this.injectedBy(record)))
        continue;
      const folded = record
        ? workloadOfRecord(record)
        : workloadOfOrphans(root, this.ownership.orphansOf(root));
      const injected = folded?.controller && this.injectedBy(folded.controller);
      const after = injected ? { injected, ...folded } : folded;
      if (sameWorkload(before, after)) continue;
      if (after) this.byKey.set(key, after);
      else this.byKey.delete(key);
      this.sorted.changed(root, after);
      if (this.lastTaken && !this.lastTaken.has(key)) this.lastTaken.set(key, before);
    }
    this.touched.clear();
  }
}
