import { inferAdmission } from '../admission/infer-admission';
import { PodEvidence } from '../admission/pod-evidence';
import { kept } from '../kept';
import {
  type Admission,
  type BudgetRecord,
  type ClusterRecord,
  type ClusterSettings,
  type ClusterState,
  type ControllerKind,
  controllerKinds,
  type ControllerRecord,
  defaultClusterSettings,
  type NodeRecord,
  type PodRecord,
  poolKinds,
  type PoolRecord,
  type RecordKind,
  type RuntimeClassRecord,
  type Subject,
  type SupportingKind,
  type SupportingRecordOf,
} from '../model';
import { repelsWidely } from '../pod-facts';
import { sameValue } from '../same-value';
import { byName, bySubject, subjectOf } from '../subject';
import { type Owned, Ownership } from './ownership';
import { PodGroups } from './pod-groups';
import { findSorted, SortedList } from './sorted-list';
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
  private readonly podsByNode = new PodGroups(({ nodeName }) => nodeName);
  private readonly podsByReach = new PodGroups((pod) => (repelsWidely(pod) ? 'wide' : undefined));
  private readonly podLists = new Map<string, readonly PodRecord[]>();
  private readonly lists = new Map<RecordKind, readonly ClusterRecord[]>();
  private readonly evidence = new PodEvidence();
  private readonly ownership = new Ownership((kind, namespace, name) => {
    const record = this.table.get(kind, namespace, name);
    return isOwned(record) ? record : undefined;
  });
  private readonly workloads = new WorkloadIndex(this.ownership);
  private readonly nodes = new SortedList<{ name: string }, NodeRecord>(byName, () => this.records('Node'));
  private readonly runtimeClasses = new SortedList<{ name: string }, RuntimeClassRecord>(byName, () =>
    this.records('RuntimeClass'),
  );
  private readonly budgets = new SortedList<Subject, BudgetRecord>(bySubject, () =>
    this.records('PodDisruptionBudget'),
  );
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
    if (isOwned(replaced)) this.detach(replaced);
    this.table.set(record.kind, namespace, record.name, record);
    if (isOwned(record)) this.attach(record);
    this.changed(record, true);
    return replaced;
  }

  remove<K extends RecordKind>(kind: K, namespace: string | null, name: string): RecordOf<K> | undefined {
    const removed = this.table.get(kind, namespace, name);
    if (!removed) return undefined;
    if (isOwned(removed)) this.detach(removed);
    this.table.delete(kind, namespace, name);
    this.changed(removed, false);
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

  /** The same object until something changes. */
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

  private snapshot(): ClusterState {
    const nodes = this.nodes.read();
    const workloads = this.workloads.list();
    const { settings } = this;
    const all: ClusterState['all'] = <Kind extends SupportingKind>(kind: Kind) =>
      kept(this.lists, kind, () => [...this.table.ofKind(kind)]) as readonly SupportingRecordOf<Kind>[];
    this.admission = inferAdmission({ settings, nodes, workloads, all }, this.evidence, this.admission);
    this.pools ??= poolKinds.flatMap((kind) => all(kind)).sort(byName);
    return {
      settings,
      unreadable: this.unreadable,
      nodes,
      workloads,
      budgets: this.budgets.read(),
      runtimeClasses: this.runtimeClasses.read(),
      pools: this.pools,
      admission: this.admission,
      podCount: this.podCount,
      all,
      find: <Kind extends SupportingKind>(kind: Kind, namespace: string | null, name: string) =>
        this.table.get(kind, namespace, name) as SupportingRecordOf<Kind> | undefined,
      node: (name) => findSorted(nodes, { name }, byName),
      workload: (subject) => findSorted(workloads, subject, bySubject),
      podsOn: (nodeName) => this.podsByNode.of(nodeName),
      podsIn: (namespace) =>
        kept(this.podLists, namespace, () => [...this.table.inNamespace('Pod', namespace)] as PodRecord[]),
      unboundPods: () => this.podsByNode.of(null),
      podsRepellingWidely: () => this.podsByReach.of('wide'),
      podsOf: (workload) => this.workloads.podsOf(workload),
      workloadOf: (pod) => this.workloads.of(pod),
      controllerOf: (pod) => {
        const owner = this.ownership.ownerOf(pod);
        return owner?.kind === 'Pod' ? undefined : owner;
      },
    };
  }

  private attach(record: Owned): void {
    this.ownership.link(record);
    this.workloads.touch(record, true);
    if (record.kind !== 'Pod') return;
    this.podCount++;
    this.podsByNode.add(record);
    this.podsByReach.add(record);
    this.evidence.count(record, 1);
  }

  private detach(record: Owned): void {
    this.workloads.touch(record, false);
    this.ownership.unlink(record);
    if (record.kind !== 'Pod') return;
    this.podCount--;
    this.podsByNode.delete(record);
    this.podsByReach.delete(record);
    this.evidence.count(record, -1);
  }

  private changed(record: ClusterRecord, present: boolean): void {
    this.current = undefined;
    this.lists.delete(record.kind);
    if (record.kind === 'Pod') this.podLists.delete(record.namespace);
    if ('canGrow' in record) this.pools = undefined;
    if (record.kind === 'Node') this.nodes.changed(record, present ? record : undefined);
    if (record.kind === 'RuntimeClass') this.runtimeClasses.changed(record, present ? record : undefined);
    if (record.kind === 'PodDisruptionBudget') this.budgets.changed(record, present ? record : undefined);
  }
}

function isOwned(record: ClusterRecord | undefined): record is Owned {
  return record !== undefined && (record.kind === 'Pod' || 'template' in record);
}
