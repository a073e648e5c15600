import type { Admission, AdmissionSettings, Injected } from './model/admission';
import type {
  Labels,
  LabelSelector,
  NodeSelectorTerm,
  ObjectRecord,
  Resources,
  Taint,
  Toleration,
} from './model/basics';
import type { ClaimSpec, PodConstraints } from './model/pod-constraints';
import {
  type PoolRecord,
  type SupportingKind,
  supportingKinds,
  type SupportingRecord,
  type SupportingRecordOf,
} from './model/supporting-records';

export * from './model/admission';
export * from './model/basics';
export * from './model/pod-constraints';
export * from './model/supporting-records';

/** What a static verdict leaves out. The occupancy stage judges all but device claims. */
export type UnmodelledFeature =
  'pod-affinity' | 'topology-spread' | 'volumes' | 'host-ports' | 'device-claims';

/** The part of a pod spec that decides where the pod may run. */
export interface PlacementSpec {
  readonly tolerations: readonly Toleration[];
  readonly nodeSelector: Labels;
  /** Null when there is no required node affinity. */
  readonly requiredAffinity: readonly NodeSelectorTerm[] | null;
  /** A template's preset node. Null on pods, so that replicas share one spec: see `PodRecord.nodeName`. */
  readonly nodeName: string | null;
  readonly hostNetwork: boolean;
  readonly runtimeClassName: string | null;
  readonly requests: Resources;
  readonly unmodelled: readonly UnmodelledFeature[];
  /** Absent when there are none, and from records of format 1, where `unmodelled` then names what is unknown. */
  readonly constraints?: PodConstraints;
}

export interface OwnerReference {
  readonly kind: string;
  readonly name: string;
  /** Empty when a file leaves it out. */
  readonly uid: string;
}

export interface Subject {
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string;
}

export interface NodeRecord extends ObjectRecord {
  readonly kind: 'Node';
  readonly labels: Labels;
  /** In the API server's order and with its fields, because a guarded write tests against this list. */
  readonly taints: readonly Taint[];
  readonly unschedulable: boolean;
  readonly allocatable: Resources;
  /** Null when the Ready condition is absent or Unknown. */
  readonly ready: boolean | null;
  /** The Ready condition is Unknown: its kubelet has stopped reporting. */
  readonly silent?: true;
  /** `status.nodeInfo.bootID`, which is new after each reboot. */
  readonly bootId?: string;
  /** The annotations that name an owner, such as Cluster API's; no others are kept. */
  readonly markers: Labels;
  /** The field manager that owns `spec.taints`: a hint at the tool, never a person. */
  readonly fieldManager: string | null;
  /** The field manager that owns `spec.unschedulable`. */
  readonly cordonManager: string | null;
  /** The field manager that owns each label. History does not store it. */
  readonly labelManagers?: Labels;
}

export const controllerKinds = [
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'ReplicaSet',
  'CronJob',
  'Job',
] as const;

export type ControllerKind = (typeof controllerKinds)[number];

export interface ControllerRecord extends ObjectRecord {
  readonly kind: ControllerKind;
  readonly namespace: string;
  /** The controlling owner. */
  readonly owner: OwnerReference | null;
  readonly template: PlacementSpec;
  readonly templateLabels: Labels;
  /** Desired replicas, or a Job's parallelism. Null for DaemonSets and CronJobs. */
  readonly replicas: number | null;
  /** A paused Deployment, or a suspended Job or CronJob. */
  readonly paused: boolean;
  /** `RollingUpdate`, `Recreate` or `OnDelete`; null for kinds that do not roll. */
  readonly updateStrategy: string | null;
  readonly partition: number;
  /** A Deployment whose rolling update may stop every old pod before a new one is ready. */
  readonly rollsAllAtOnce?: true;
  /** How many pods a Deployment's rolling update may add and may lack, where that differs from the default. */
  readonly rollingLimits?: { readonly surge: number; readonly unavailable: number };
  readonly job: JobProgress | null;
  /** The labels and annotations by which Helm, Argo CD, Flux and add-on managers mark what they own. */
  readonly markers: Labels;
  /** The field manager that owns the template's tolerations. */
  readonly fieldManager: string | null;
  /** The one that owns its node selector. */
  readonly selectorManager?: string;
  readonly statefulSet?: StatefulSetDetails;
  /** No such object exists: it holds a pod template of its owner, an operator's resource that a file gave. */
  readonly standIn?: true;
  /** Known by a container's image. */
  readonly component?: 'descheduler' | 'cluster-autoscaler' | 'karpenter';
}

export interface StatefulSetDetails {
  /** `OrderedReady`: a pod is created only once every lower ordinal is Ready. */
  readonly ordered: boolean;
  readonly firstOrdinal: number;
  /** `status.updateRevision`, which pods of the present template carry as `controller-revision-hash`. */
  readonly revision: string | null;
  readonly claimTemplates: readonly { readonly name: string; readonly spec: ClaimSpec }[];
}

export interface JobProgress {
  readonly started: boolean;
  readonly finished: boolean;
  /** How many more pods may fail before the Job does. */
  readonly retriesLeft: number;
  /** Its pod failure policy ignores the DisruptionTarget condition. */
  readonly ignoresDisruption: boolean;
  /** The action of the first rule of its pod failure policy that an evicted pod matches, where that is a failure. */
  readonly onDisruption?: 'FailJob' | 'FailIndex';
  /** `backoffLimitPerIndex`. */
  readonly retriesPerIndex?: number;
  /** What is left of `maxFailedIndexes`. */
  readonly indexFailuresLeft?: number;
  /** `podReplacementPolicy: Failed`, which a failure policy implies: a Terminating pod is not yet replaced. */
  readonly waitsForTermination?: true;
}

export interface PodRecord extends ObjectRecord {
  readonly kind: 'Pod';
  readonly namespace: string;
  readonly generateName: string | null;
  /** The controlling owner. Null for a mirror pod, although the kubelet names its Node there. */
  readonly owner: OwnerReference | null;
  readonly labels: Labels;
  readonly spec: PlacementSpec;
  /** False for a manifest that no API server has stored, so admission has yet to add its tolerations. */
  readonly admitted: boolean;
  readonly nodeName: string | null;
  readonly phase: string;
  readonly ready: boolean;
  readonly mirror: boolean;
  readonly terminating: boolean;
  /** When it was bound to its node, where the pod says so. */
  readonly scheduledAt: string | null;
  /** The reason of a true DisruptionTarget condition, such as `DeletionByTaintManager`. */
  readonly disruptionReason: string | null;
  /** Absent from most pods. */
  readonly details?: PodDetails;
}

export interface PodDetails {
  /** `status.nominatedNodeName` of a pod that is not bound. */
  readonly nominatedNode?: string;
  /** The message of a false PodScheduled condition. */
  readonly schedulerMessage?: string;
  /** `metadata.deletionTimestamp`. */
  readonly deletedAt?: string;
  /** Its `metadata.generation` is above 1, so it may differ from what its owner and admission made. */
  readonly edited?: true;
  /** How often its Job index has failed before. */
  readonly indexFailures?: number;
  readonly hasEmptyDir?: true;
  /** Its `restartPolicy` is `Never` or `OnFailure`. */
  readonly runsToEnd?: true;
  /** The annotation by which it asks autoscalers not to evict it. */
  readonly doNotEvict?: string;
}

export interface BudgetRecord extends ObjectRecord {
  readonly kind: 'PodDisruptionBudget';
  readonly namespace: string;
  /** Null selects no pod; an empty selector selects every pod of the namespace. */
  readonly selector: LabelSelector | null;
  readonly minAvailable: number | string | null;
  readonly maxUnavailable: number | string | null;
  /** `unhealthyPodEvictionPolicy: AlwaysAllow`. */
  readonly alwaysEvictsUnhealthy?: true;
  /** Null until the disruption controller has written one. */
  readonly status: {
    readonly disruptionsAllowed: number;
    readonly currentHealthy: number;
    readonly desiredHealthy: number;
    readonly expectedPods: number;
  } | null;
}

export interface RuntimeClassRecord extends ObjectRecord {
  readonly kind: 'RuntimeClass';
  readonly tolerations: readonly Toleration[];
  readonly nodeSelector: Labels;
  readonly overhead: Resources;
  /** It has a `scheduling` block. Even an empty one makes admission drop a pod's covered tolerations. */
  readonly hasScheduling?: boolean;
}

export type ClusterRecord =
  NodeRecord | ControllerRecord | PodRecord | BudgetRecord | RuntimeClassRecord | SupportingRecord;
export type RecordKind = ClusterRecord['kind'];

export const recordKinds: readonly RecordKind[] = [
  'Node',
  'RuntimeClass',
  ...controllerKinds,
  'PodDisruptionBudget',
  ...supportingKinds,
  'Pod',
];

/** What people deploy: the top-most known owner of a set of pods, or a pod that has none. */
export interface Workload {
  /** The top-most owner's UID, or its `Kind/namespace/name` where that is not known. */
  readonly uid: string;
  /** Any kind, also one that is not watched, such as Argo's `Rollout`. */
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly spec: PlacementSpec;
  /** `template`: admission and controllers will add to it. `pod`: read from a stored pod, so complete. */
  readonly specSource: 'template' | 'pod';
  /** The watched controller whose template gave `spec`: the workload itself or its newest child. */
  readonly controller: ControllerRecord | null;
  /** The version of the object that gave `spec`. */
  readonly resourceVersion: string;
  readonly createdAt: string | null;
  readonly mirror: boolean;
  /** Finished, or scaled to zero: it wants no node. */
  readonly idle: boolean;
  /** Set when the owner, an operator's resource, runs further controllers whose templates `spec` leaves out. */
  readonly otherTemplates?: number;
  /** Those further controllers, by kind and name. */
  readonly siblings?: readonly SiblingTemplate[];
  /** What its newest pod carries beyond its template, and its next one is therefore expected to. */
  readonly injected?: Injected;
}

/** Release 0.1.0 stored no selectors here. */
export interface SiblingTemplate extends Partial<Pick<PlacementSpec, 'nodeSelector' | 'requiredAffinity'>> {
  readonly kind: string;
  readonly name: string;
  readonly tolerations: readonly Toleration[];
  readonly fieldManager: string | null;
}

export interface ClusterSettings {
  /** Whether the cluster has the TaintTolerationComparisonOperators gate on, so that Gt and Lt match. */
  readonly comparisonOperators: boolean;
  /** The label that names a node's pool. Null detects it. */
  readonly poolLabel: string | null;
  /** A plugin that is left out is inferred. */
  readonly admission?: AdmissionSettings;
}

export const defaultClusterSettings: ClusterSettings = { comparisonOperators: false, poolLabel: null };

/**
 * One cluster, whether live, at a past instant or read from files. It never changes, however long it is held.
 * Each list keeps its identity until one of its members changes, so results can be cached against it.
 */
export interface ClusterState {
  readonly settings: ClusterSettings;
  /** Kinds that could not be read. What depends on them is unknown, not empty. */
  readonly unreadable: readonly RecordKind[];
  /** Sorted by name. */
  readonly nodes: readonly NodeRecord[];
  /** Sorted by namespace, name and kind. */
  readonly workloads: readonly Workload[];
  readonly budgets: readonly BudgetRecord[];
  readonly runtimeClasses: readonly RuntimeClassRecord[];
  /** The definitions that autoscalers make nodes from, sorted by name. */
  readonly pools: readonly PoolRecord[];
  readonly admission: Admission;
  readonly podCount: number;
  /** `namespace` is null for a kind that has none. */
  find<Kind extends SupportingKind>(
    kind: Kind,
    namespace: string | null,
    name: string,
  ): SupportingRecordOf<Kind> | undefined;
  /** Sorted by namespace and name. */
  all<Kind extends SupportingKind>(kind: Kind): readonly SupportingRecordOf<Kind>[];
  node(name: string): NodeRecord | undefined;
  workload(subject: Subject): Workload | undefined;
  podsOn(nodeName: string): readonly PodRecord[];
  podsIn(namespace: string): readonly PodRecord[];
  unboundPods(): readonly PodRecord[];
  /** Those whose required anti-affinity reaches, or may reach, beyond their own namespace. */
  podsRepellingWidely(): readonly PodRecord[];
  podsOf(workload: Workload): readonly PodRecord[];
  workloadOf(pod: PodRecord): Workload;
  /** The pod's direct owner, where that is a watched controller. */
  controllerOf(pod: PodRecord): ControllerRecord | undefined;
}
