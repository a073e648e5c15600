import { injectedInto } from '../admission/injected';
import type { ClusterState, ControllerRecord, Injected, PodRecord, Subject, Workload } from '../model';
import { sameValue } from '../same-value';
import { byName, bySubject, subjectKey } from '../subject';
import { sameWorkload, workloadOfOrphans, workloadOfRecord } from './fold-workload';
import type { Owned, Ownership, Root } from './ownership';
import { SortedGroups } from './sorted-groups';
import { type ListChange, withChanges } from './sorted-list';

export interface WorkloadChange {
  readonly before: Workload | undefined;
  readonly after: Workload | undefined;
}

/** The workloads of a cluster, folded again only where a record was touched. */
export class WorkloadIndex {
  private readonly byKey = new Map<string, Workload>();
  private sorted: readonly Workload[] = [];
  private readonly touched = new Map<string, Root>();
  private readonly pods = new SortedGroups<PodRecord>(byName);
  /** Roots that have gained or lost an owner of pods, so that their pods must be gathered afresh. */
  private readonly regrouped = new Map<string, Root>();
  private lastTaken: Map<string, Workload | undefined> | undefined;

  constructor(private readonly ownership: Ownership) {}

  /** Call before a record leaves and after one arrives: each may belong to another root. */
  touch(record: Owned, present: boolean, relinked: boolean): void {
    const root = this.ownership.rootOf(record);
    this.touched.set(subjectKey(root), root);
    if (record.kind === 'Pod') this.pods.update(subjectKey(root), record, present);
    if (!this.ownership.isNamedAsOwner(record)) return;
    this.touched.set(subjectKey(record), record);
    if (relinked) this.regrouped.set(subjectKey(root), root).set(subjectKey(record), record);
  }

  snapshot(): Pick<ClusterState, 'workloads' | 'podsOf'> {
    this.refold();
    for (const [key, root] of this.regrouped) this.pods.replace(key, this.ownership.podsUnder(root));
    this.regrouped.clear();
    const podsByKey = this.pods.snapshot();
    return { workloads: this.sorted, podsOf: (workload) => podsByKey(subjectKey(workload)) };
  }

  takeChanges(): WorkloadChange[] {
    this.refold();
    const changes = [...(this.lastTaken ?? [])]
      .map(([key, before]) => ({ before, after: this.byKey.get(key) }))
      .filter(({ before, after }) => !sameWorkload(before, after));
    this.lastTaken = new Map();
    return changes;
  }

  private injectedBy(controller: ControllerRecord): Injected | undefined {
    // Its controller places a daemon pod by the template alone, and there is one on every node.
    const newest = controller.kind === 'DaemonSet' ? undefined : this.ownership.newestPodOf(controller);
    return newest && injectedInto(newest.controller, newest.pod);
  }

  private refold(): void {
    const changes: ListChange<Subject, Workload>[] = [];
    for (const [key, root] of this.touched) {
      const record = this.ownership.recordAt(root);
      const before = this.byKey.get(key);
      if (before && before.controller === record && sameValue(before.injected, this.injectedBy(record)))
        continue;
      const folded = record
        ? workloadOfRecord(record)
        : workloadOfOrphans(root, this.ownership.orphansOf(root));
      const injected = folded?.controller && this.injectedBy(folded.controller);
      const after = injected ? { ...folded, injected } : folded;
      if (sameWorkload(before, after)) continue;
      if (after) this.byKey.set(key, after);
      else this.byKey.delete(key);
      changes.push({ key: root, item: after });
      if (this.lastTaken && !this.lastTaken.has(key)) this.lastTaken.set(key, before);
    }
    this.sorted = withChanges(this.sorted, changes, bySubject);
    this.touched.clear();
  }
}
