import { inferAdmission } from '../admission/infer-admission';
import { PodEvidence } from '../admission/pod-evidence';
import {
  type Admission,
  type ClusterRecord,
  type ClusterSettings,
  type ClusterState,
  type ControllerKind,
  controllerKinds,
  type ControllerRecord,
  defaultClusterSettings,
  type PodRecord,
  poolKinds,
  type PoolRecord,
  type RecordKind,
  type SupportingKind,
  type SupportingRecordOf,
} from '../model';
import { repelsWidely } from '../pod-facts';
import { sameValue } from '../same-value';
import { byName, bySubject, compareText, subjectOf } from '../subject';
import { workloadOfOrphans, workloadOfRecord } from './fold-workload';
import { type FindOwner, type Owned, ownerOf, Ownership, rootOf } from './ownership';
import { SortedGroups } from './sorted-groups';
import { findSorted } from './sorted-list';
import { SubjectTable } from './subject-table';
import { type WorkloadChange, WorkloadIndex } from './workload-index';

export type RecordOf<K extends RecordKind> = K extends ControllerKind
  ? ControllerRecord
  : K extends SupportingKind
    ? SupportingRecordOf<K>
    : Extract<ClusterRecord, { kind: K }>;

/** One cluster's records, kept so that a change costs only what it touches. */
export class ClusterStore {
  private readonly table = new SubjectTable<ClusterRecord>();
  /** All but pods, of which there are too many to copy the list at each change. */
  private readonly byKind = new SortedGroups<ClusterRecord>(byNamespaceAndName);
  private readonly podsIn = new SortedGroups<PodRecord>(byName);
  private readonly podsOn = new SortedGroups<PodRecord>(bySubject);
  private readonly podsThatAre = new SortedGroups<PodRecord>(bySubject);
  private readonly evidence = new PodEvidence();
  private readonly ownership = new Ownership(
    ownersAmong((kind, namespace, name) => this.table.get(kind, namespace, name)),
  );
  private readonly workloads = new WorkloadIndex(this.ownership);
  private settings = defaultClusterSettings;
  private unreadable: readonly RecordKind[] = [];
  private podCount = 0;
  private pools: readonly PoolRecord[] | undefined;
  private admission: Admission | undefined;
  private current: ClusterState | undefined;

  /** Returns the record that this one replaced. */
  put(record: ClusterRecord): ClusterRecord | undefined {
    const { namespace } = subjectOf(record);
    const replaced = this.table.get(record.kind, namespace, record.name);
    if (replaced?.resourceVersion === record.resourceVersion && sameValue(replaced, record)) {
      return replaced;
    }
    const relinked = !replaced || !sameValue(linksOf(replaced), linksOf(record));
    if (replaced) this.index(replaced, false, relinked);
    this.table.set(record.kind, namespace, record.name, record);
    this.index(record, true, relinked);
    return replaced;
  }

  remove<K extends RecordKind>(kind: K, namespace: string | null, name: string): RecordOf<K> | undefined {
    const removed = this.table.get(kind, namespace, name);
    if (!removed) return undefined;
    this.index(removed, false, true);
    this.table.delete(kind, namespace, name);
    return removed as RecordOf<K>;
  }

  get<K extends RecordKind>(kind: K, namespace: string | null, name: string): RecordOf<K> | undefined {
    return this.table.get(kind, namespace, name) as RecordOf<K> | undefined;
  }

  records<K extends RecordKind>(kind: K): Iterable<RecordOf<K>> {
    return this.table.ofKind(kind) as Iterable<RecordOf<K>>;
  }

  controllersIn(namespace: string): ControllerRecord[] {
    return controllerKinds.flatMap(
      (kind) => [...this.table.inNamespace(kind, namespace)] as ControllerRecord[],
    );
  }

  setSettings(settings: ClusterSettings): void {
    if (sameValue(settings, this.settings)) return;
    this.settings = settings;
    this.current = undefined;
  }

  setUnreadable(kinds: readonly RecordKind[]): void {
    if (sameValue(kinds, this.unreadable)) return;
    this.unreadable = [...kinds];
    this.current = undefined;
  }

  /** It never changes, and is the same object until the store does. */
  state(): ClusterState {
    return (this.current ??= this.snapshot());
  }

  podsByNamespace(): [namespace: string, count: number][] {
    return this.table.sizesOf('Pod');
  }

  /** Workloads that appeared, changed or vanished since the last call. The first call starts the watch. */
  takeChangedWorkloads(): WorkloadChange[] {
    return this.workloads.takeChanges();
  }

  /** Nothing that it returns may read `this`, which moves on. */
  private snapshot(): ClusterState {
    const { settings } = this;
    const ofKind = this.byKind.snapshot() as <K extends RecordKind>(kind: K) => readonly RecordOf<K>[];
    const all = ofKind as ClusterState['all'];
    const [podsIn, podsThatAre] = [this.podsIn.snapshot(), this.podsThatAre.snapshot()];
    const { workloads, podsOf } = this.workloads.snapshot();
    const nodes = ofKind('Node');
    const find = (kind: string, namespace: string | null, name: string): ClusterRecord | undefined =>
      findSorted<Named, ClusterRecord>(
        kind === 'Pod' ? podsIn(namespace ?? '') : ofKind(kind as RecordKind),
        { namespace, name },
        byNamespaceAndName,
      );
    const findOwner = ownersAmong(find);
    const workload: ClusterState['workload'] = (subject) => findSorted(workloads, subject, bySubject);
    this.admission = inferAdmission({ settings, nodes, workloads, all }, this.evidence, this.admission);
    this.pools ??= poolKinds.flatMap((kind) => all(kind)).sort(byName);
    return {
      settings,
      unreadable: this.unreadable,
      nodes,
      workloads,
      budgets: ofKind('PodDisruptionBudget'),
      runtimeClasses: ofKind('RuntimeClass'),
      pools: this.pools,
      admission: this.admission,
      podCount: this.podCount,
      all,
      find: find as ClusterState['find'],
      node: (name) => findSorted(nodes, { name }, byName),
      workload,
      podsOn: this.podsOn.snapshot(),
      podsIn,
      unboundPods: () => podsThatAre('unbound'),
      podsRepellingWidely: () => podsThatAre('repelling widely'),
      podsOf,
      workloadOf: (pod) => {
        const root = rootOf(findOwner, pod);
        return workload(root) ?? (pod.owner && workloadOfOrphans(root, [pod])) ?? workloadOfRecord(pod);
      },
      controllerOf: (pod) => {
        const owner = ownerOf(findOwner, pod);
        return owner?.kind === 'Pod' ? undefined : owner;
      },
    };
  }

  /** Call while the table holds the record. `relinked`: what it owns may now belong to another workload. */
  private index(record: ClusterRecord, present: boolean, relinked: boolean): void {
    this.current = undefined;
    if (isOwned(record)) {
      if (present) this.ownership.link(record);
      this.workloads.touch(record, present, relinked);
      if (!present) this.ownership.unlink(record);
    }
    if ('canGrow' in record) this.pools = undefined;
    if (record.kind === 'Pod') this.indexPod(record, present);
    else this.byKind.update(record.kind, record, present);
  }

  private indexPod(pod: PodRecord, present: boolean): void {
    this.podCount += present ? 1 : -1;
    this.evidence.count(pod, present ? 1 : -1);
    this.podsIn.update(pod.namespace, pod, present);
    if (pod.nodeName === null) this.podsThatAre.update('unbound', pod, present);
    else this.podsOn.update(pod.nodeName, pod, present);
    if (repelsWidely(pod)) this.podsThatAre.update('repelling widely', pod, present);
  }
}

interface Named {
  readonly namespace?: string | null;
  readonly name: string;
}

function byNamespaceAndName(a: Named, b: Named): number {
  return compareText(a.namespace ?? '', b.namespace ?? '') || byName(a, b);
}

function isOwned(record: ClusterRecord): record is Owned {
  return record.kind === 'Pod' || 'template' in record;
}

function linksOf(record: ClusterRecord): unknown[] {
  return isOwned(record) ? [record.uid, record.owner] : [];
}

function ownersAmong(find: (...subject: Parameters<FindOwner>) => ClusterRecord | undefined): FindOwner {
  return (kind, namespace, name) => {
    const record = find(kind, namespace, name);
    return record && isOwned(record) ? record : undefined;
  };
}
