import type { Reason, Subject, Taint, Toleration } from '../model';

/** A node as it will be. */
export interface NodeEdit {
  readonly name: string;
  readonly taints: readonly Taint[];
  readonly unschedulable: boolean;
}

/** The list as it will be. The subject may also be a pod, ReplicaSet or Job under some owner. */
export interface WorkloadEdit {
  readonly subject: Subject;
  readonly tolerations: readonly Toleration[];
}

export interface ClusterEdit {
  readonly nodes: readonly NodeEdit[];
  readonly workloads: readonly WorkloadEdit[];
  readonly strategy?: 'direct' | 'drain';
  /** Node names, in the order of writing. Nodes left out come last. */
  readonly waves?: readonly (readonly string[])[];
}

export interface WorkloadName {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

/** `drain`: moved through the Eviction API before the taint arrives. */
export type EvictionCause = 'taint' | 'daemonset-controller' | 'drain';

/**
 * What follows a deletion, worst first. `lost`: nothing owns the pod. `job-fails`: its Job runs out of
 * retries. `no-node`: its replacement has nowhere to go. `not-replaced`: a daemon pod, or one whose owner
 * wants no more. `up-to-owner`: an owner of an unknown kind decides. `mirror`: the static pod runs on.
 */
export const podFates = [
  'lost',
  'job-fails',
  'no-node',
  'not-replaced',
  'up-to-owner',
  'replaced',
  'mirror',
  'finished',
] as const;
export type PodFate = (typeof podFates)[number];

export interface PodOnNode {
  readonly namespace: string;
  readonly pod: string;
  readonly uid: string;
  readonly node: string;
  readonly workload: Subject;
}

export interface PodEviction extends PodOnNode {
  /** 0 is at once. */
  readonly afterSeconds: number;
  /** The same for the pods of one workload, and for ownerless pods with one `generateName`. */
  readonly group: string;
  readonly cause: EvictionCause;
  readonly fate: PodFate;
  /** As kubectl writes it. */
  readonly taint: string;
}

export interface StrandedWorkload extends WorkloadName {
  readonly group: string;
  readonly nodesBefore: number;
}

export interface BudgetImpact {
  readonly namespace: string;
  readonly name: string;
  readonly healthy: number;
  readonly desiredHealthy: number;
  /** How many disruptions it allows now. */
  readonly allowed: number;
  /** How many of its healthy pods go. */
  readonly evicted: number;
}

/** An estimate: it packs requests only, and knows nothing of volumes, ports, spread or autoscalers. */
export interface CapacityEstimate extends WorkloadName {
  readonly replacements: number;
  readonly fitting: number;
  /** The resources that ran out; `pods` for slots. */
  readonly short: readonly string[];
}

export interface EvictionLoop extends WorkloadName {
  readonly taint: string;
  readonly afterSeconds: number;
  readonly nodes: number;
}

export interface RepeatedEviction extends WorkloadName {
  readonly pods: number;
  /** The targets, not yet tainted, on which a replacement could land. */
  readonly nodes: number;
}

export interface DaemonSetLoss extends WorkloadName {
  /** Nodes where its pod is deleted and not created again. */
  readonly now: number;
  /** Nodes where a pod that runs stays until it is next deleted. */
  readonly atNextRollout: number;
  readonly nodesAfter: number;
}

export interface AccessGain extends WorkloadName {
  readonly nodes: number;
}

/** Every list is sorted worst first. Empty lists mean "safe" only when `complete` is true. */
export interface ClusterImpact {
  readonly complete: boolean;
  readonly unknown: readonly Reason[];
  /** The present pods that this change, and nothing already under way, gets deleted. */
  readonly evictions: readonly PodEviction[];
  /** Had a node, will have none. */
  readonly stranded: readonly StrandedWorkload[];
  /** The disruption budgets that it breaks. */
  readonly budgets: readonly BudgetImpact[];
  /** The budgets that a drain will wait on, rather than break. */
  readonly waitsOn: readonly BudgetImpact[];
  readonly capacity: readonly CapacityEstimate[];
  readonly loops: readonly EvictionLoop[];
  readonly reEvicted: readonly RepeatedEviction[];
  readonly daemonSets: readonly DaemonSetLoss[];
  readonly gains: readonly AccessGain[];
  /** Pods whose running eviction timer it cancels. */
  readonly rescued: readonly PodOnNode[];
}

/** What `harmGrowth` compares: a `ClusterImpact`, or one read back from storage. */
export interface Harm {
  readonly complete: boolean;
  readonly evictions: readonly Pick<PodEviction, 'group' | 'workload'>[];
  readonly stranded: readonly (WorkloadName & { readonly group: string })[];
  readonly budgets: readonly Pick<BudgetImpact, 'namespace' | 'name'>[];
}

export interface HarmGrowth {
  /** Workloads that were not going to lose a pod. */
  readonly evicted: readonly Subject[];
  readonly stranded: readonly Subject[];
  readonly budgets: readonly Subject[];
  /** Set when there are a fifth more. */
  readonly evictions: { readonly shown: number; readonly now: number } | null;
  readonly turnedUnknown: boolean;
}

export interface Drain {
  /** For each node that gains a NoExecute taint, the NoSchedule twins to write first. */
  readonly fences: readonly {
    readonly node: string;
    /** Leaves out a twin whose key the node already has as NoSchedule. */
    readonly taints: readonly Taint[];
    /** Those of `taints` that the edit did not ask for, to lift at the end. */
    readonly temporary: readonly Taint[];
  }[];
  /** To move through the Eviction API. */
  readonly pods: readonly PodOnNode[];
  /** Those of `pods` whose replacement would pass the fence and come straight back. */
  readonly blockers: readonly PodOnNode[];
}

export type TolerationEdit =
  | { readonly add?: readonly Toleration[]; readonly remove?: readonly Toleration[] }
  | { readonly set: readonly Toleration[] };

export interface TolerationEditNotes {
  readonly editable: boolean;
  /** When it is not editable, the first says why. */
  readonly notes: readonly Reason[];
}

export interface TaintEditNote {
  /** `refused`: do not write it. `warning`: risky, or the platform may refuse or undo it. `info`: it will not last. */
  readonly level: 'refused' | 'warning' | 'info';
  /** The taint concerned, as kubectl writes it; null for a note on the node's platform. */
  readonly taint: string | null;
  readonly reason: Reason;
}

export interface DurableSnippet {
  readonly platform: string;
  readonly language: 'shell' | 'yaml';
  readonly text: string;
}
