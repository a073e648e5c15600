import type { Labels, Reason, Subject, Taint, Toleration } from '../model';

/** A node as it will be. */
export interface NodeEdit {
  readonly name: string;
  readonly taints: readonly Taint[];
  readonly unschedulable: boolean;
}

/** The fields as they will be. The subject may also be a pod, ReplicaSet or Job under some owner. */
export interface WorkloadEdit {
  readonly subject: Subject;
  readonly tolerations: readonly Toleration[];
  /** Without it, as it is. */
  readonly nodeSelector?: Labels;
}

export interface ClusterEdit {
  readonly nodes: readonly NodeEdit[];
  readonly workloads: readonly WorkloadEdit[];
  /** The names of nodes that cease to exist. */
  readonly without?: readonly string[];
  readonly strategy?: 'direct' | 'drain' | 'evacuate';
  /** The names of nodes whose pods are moved off through the Eviction API, whatever they tolerate. */
  readonly emptied?: readonly string[];
  /** By the name of an emptied node: a pod that tolerates all of these taints stays on it after all. */
  readonly sparing?: ReadonlyMap<string, readonly Taint[]>;
  /** The workloads that earlier steps have edited. Their rollouts are taken to their end, as in the preview. */
  readonly underWay?: readonly Subject[];
  /** The last ready pod of a workload is moved only once a replacement is ready. */
  readonly paced?: boolean;
  /** Node names, in the order of writing. Nodes left out come last. */
  readonly waves?: readonly (readonly string[])[];
}

export interface WorkloadName {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

/**
 * `drain`: moved through the Eviction API. `node-lost`: its node ceases to exist.
 * `running-timer`: the edit lifts the taint that started its timer, and the timer runs on.
 * `rollout`: its workload gets another node selector. It is simulated like an eviction, and not listed as one.
 */
export type EvictionCause =
  'taint' | 'daemonset-controller' | 'drain' | 'node-lost' | 'running-timer' | 'rollout';

/** What follows a deletion, worst first. */
export const podFates = [
  // Nothing owns the pod.
  'lost',
  // Its Job, or its index of the Job, fails.
  'job-fails',
  // No kubelet confirms its end, and its owner waits for that.
  'stuck-terminating',
  // Its replacement finds no node.
  'no-node',
  // Its StatefulSet creates it only once a lower ordinal is Ready, and one is not.
  'held-back',
  // Whether its replacement finds a node depends on the scheduler's choices, or on preemption.
  'may-stay-pending',
  'not-judged',
  // A daemon pod, or one whose owner wants no more.
  'not-replaced',
  // A replacement would find a node, but an owner of an unknown kind decides whether to make one.
  'up-to-owner',
  // Its replacement finds a node, whatever the scheduler's order and choices.
  'replaced',
  // The static pod runs on.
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
  /** As kubectl writes it. Empty when the node is lost or emptied. */
  readonly taint: string;
}

/** Replacements that find, or may find, no node that exists. */
export interface PendingWorkload extends WorkloadName {
  readonly group: string;
  /** In the simulation, and at least 1. */
  readonly pods: number;
  /** What any order of scheduling leaves Pending lies between these. */
  readonly atLeast: number;
  readonly atMost: number;
  /** Every order leaves exactly `pods` Pending, and neither preemption nor an autoscaler could help. */
  readonly certain: boolean;
  readonly reasons: readonly Reason[];
}

/** A workload that will have no ready pod. */
export interface Outage extends WorkloadName {
  readonly group: string;
  /** False when a replacement is sure to find a node, so that it ends once that pod is ready. */
  readonly lasting: boolean;
}

export interface UnjudgedWorkload extends WorkloadName {
  readonly pods: number;
  readonly reasons: readonly Reason[];
}

/** What becomes of a workload that loses pods. */
export interface WorkloadOutcome extends WorkloadName {
  /** With those that the simulation preempted, and those of `rolled`. */
  readonly evicted: number;
  /** The UIDs of the pods that a new node selector has its controller replace. */
  readonly rolled?: readonly string[];
  /** The names of the disruption budgets that the loss of its pods breaks. */
  readonly breaks?: readonly string[];
  /** The worst among its pods. */
  readonly fate: PodFate;
  readonly readyBefore: number;
  /** The fewest that are ready at one time. */
  readonly readyDuring: number;
  /** With the replacements that are sure to find a node. */
  readonly readyAfter: number;
  /** Where the simulation put its replacements, by pool. The scheduler may choose others. */
  readonly destinations: readonly { readonly pool: string | null; readonly pods: number }[];
}

/** Pods on other nodes that the scheduler may delete to make room for a replacement of higher priority. */
export interface Displacement extends WorkloadName {
  readonly pods: number;
  readonly nodes: readonly string[];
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
  /** Only in `waitsOn`: why the drain can never finish, unless something else changes. */
  readonly stuck?: Reason;
}

/** How many replacements the simulation placed. */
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

/** Where the pods that go end up, worst first. */
export const flowOutcomes = [
  // Nothing replaces it.
  'gone',
  'pending',
  // Its replacement waits for something other than a node: a kubelet, a lower ordinal, a rollout or a later batch.
  'held-up',
  'unsure',
  'moved',
  // It needs no replacement.
  'removed',
] as const;
export type FlowOutcome = (typeof flowOutcomes)[number];

/** The pods of one namespace that leave one pool and end alike. A null pool stands for the nodes of no pool. */
export interface PodFlow {
  readonly namespace: string;
  readonly from: string | null;
  readonly outcome: FlowOutcome;
  /** Means something only for those that `moved`. */
  readonly to: string | null;
  readonly pods: number;
}

export const roomResources = ['cpu', 'memory', 'pods'] as const;
export type RoomResource = (typeof roomResources)[number];

/** In millicores, bytes or pods. */
export interface ResourceRoom {
  readonly allocatable: number;
  readonly requested: number;
  /** On the open nodes only. */
  readonly free: number;
}

/** A resource is null where pods cannot be read, or a node does not say how much it has. */
export interface Room extends Readonly<Record<RoomResource, ResourceRoom | null>> {
  readonly nodes: number;
  /** Those that are up, not cordoned, and keep pods off with no taint but the pool's own. */
  readonly openNodes: number;
}

export interface PoolRoom {
  readonly pool: string | null;
  /** The taints that most of its nodes have both before and after. Its room is for pods that tolerate them. */
  readonly taints: readonly string[];
  readonly before: Room;
  readonly after: Room;
}

/** Every list is sorted worst first. Empty lists mean "safe" only when `complete` is true. */
export interface ClusterImpact {
  readonly complete: boolean;
  readonly unknown: readonly Reason[];
  /** The present pods that this change, and nothing already under way, gets deleted. */
  readonly evictions: readonly PodEviction[];
  readonly workloads: readonly WorkloadOutcome[];
  readonly pending: readonly PendingWorkload[];
  readonly outages: readonly Outage[];
  /** Any entry here makes the impact incomplete. */
  readonly notJudged: readonly UnjudgedWorkload[];
  readonly displaced: readonly Displacement[];
  /** Pods under a new NoSchedule taint, where the descheduler runs. Any entry makes the impact incomplete. */
  readonly mayBeDescheduled: readonly PodOnNode[];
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
  /** These two are only drawn. One batch of a rolling plan has neither, nor has a plan of an earlier release. */
  readonly flows?: readonly PodFlow[];
  readonly room?: readonly PoolRoom[];
}

export interface HarmGrowth {
  /** Workloads that were not going to lose a pod, or to be evicted in a loop. */
  readonly evicted: readonly Subject[];
  /** Workloads that lose more pods for good. */
  readonly neverReturn: readonly Subject[];
  readonly stranded: readonly Subject[];
  /** Those that were not going to break, or that lose more healthy pods. */
  readonly budgets: readonly Subject[];
  /** Workloads with more Pending pods than were shown. */
  readonly pending: readonly Subject[];
  /** Outages that were not shown, or were shown as brief and now last. */
  readonly outages: readonly Subject[];
  /** Set when the plan would evict more in all than was confirmed. */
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
  /** Those of `pods` whose replacement would tolerate the holding taints and come straight back. */
  readonly blockers: readonly PodOnNode[];
}

export type TolerationEdit =
  | { readonly add?: readonly Toleration[]; readonly remove?: readonly Toleration[] }
  /** With the `base` that it was made from, a whole list keeps what others have changed since. */
  | { readonly set: readonly Toleration[]; readonly base?: readonly Toleration[] | undefined };

export interface WorkloadEditNotes {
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
  /** It changes one `node` when that registers, or every node of the `pool` at once, or it `replaces` them all. */
  readonly reach: 'node' | 'pool' | 'replaces';
  readonly language: 'shell' | 'yaml';
  readonly text: string;
}

/** What the loss of every node of one zone or one pool would do. */
export interface Loss {
  readonly type: 'zone' | 'pool';
  readonly name: string;
  readonly nodeCount: number;
  readonly outages: readonly Outage[];
  /** As `ClusterImpact.unknown`. */
  readonly unknown: readonly Reason[];
}
