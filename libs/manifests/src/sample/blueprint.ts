import type { Labels, Taint, Toleration } from '@taintdeck/scheduling';

/** An object as an API server would return it. */
export interface KubernetesObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly uid: string; readonly [field: string]: unknown };
  readonly [field: string]: unknown;
}

export type PoolName = 'general' | 'gpu' | 'spot' | 'batch' | 'control';

/** How one node differs from the rest of its pool. */
export interface OddNode {
  readonly taints: readonly Taint[];
  readonly ageMinutes?: number;
  readonly cordoned?: boolean;
  readonly unreachable?: boolean;
}

export interface Pool {
  readonly name: PoolName;
  readonly size: number;
  readonly machine: string;
  readonly allocatable: Labels;
  readonly taints: readonly Taint[];
  /** By the node's number in its pool, from 1. */
  readonly odd?: Readonly<Record<number, OddNode>>;
}

export interface EmptyPool {
  readonly name: string;
  readonly taints: readonly Taint[];
}

export const topologyKeys = { zone: 'topology.kubernetes.io/zone', node: 'kubernetes.io/hostname' } as const;

type Topology = keyof typeof topologyKeys;

interface PendingPod {
  /** As kube-scheduler words it for this cluster, up to its remarks on preemption. */
  readonly message: string;
  readonly minutes: number;
  /** The short name of the node that holds its volume. */
  readonly volumeOn?: string;
}

export interface App {
  readonly kind: 'Deployment' | 'StatefulSet' | 'DaemonSet' | 'Job' | 'CronJob' | 'Pod';
  readonly namespace: string;
  readonly name: string;
  /** Running pods by pool, or by a node's short name such as `gpu-02`. */
  readonly runs: Readonly<Record<string, number | 'every-node'>>;
  /** One further pod, which finds no node. */
  readonly pending?: PendingPod;
  /** Its replicas refuse to share a zone or a node. */
  readonly antiAffinity?: Topology;
  /** A hard spread constraint with a `maxSkew` of 1. */
  readonly spread?: Topology;
  /** Each pod of the StatefulSet has a volume, in its zone or on its node. */
  readonly volume?: 'zonal' | 'local';
  readonly requests: Labels;
  readonly tolerations?: readonly Toleration[];
  /** Further fields of the pod spec. */
  readonly podSpec?: Readonly<Record<string, unknown>>;
  /** Further fields of the controller's spec. */
  readonly spec?: Readonly<Record<string, unknown>>;
  readonly managedBy?: 'helm' | 'argo';
  readonly minAvailable?: number;
  /** Of its pods, on nodes that are as old. Without it, they come from a rollout two hours ago. */
  readonly podAgeMinutes?: number;
}

export interface Blueprint {
  readonly name: string;
  readonly labels: { readonly env: string; readonly region: string };
  readonly nodePrefix: string;
  readonly poolLabel: string;
  readonly pools: readonly Pool[];
  /** Karpenter pools that have no node. */
  readonly emptyPools?: readonly EmptyPool[];
  readonly apps: readonly App[];
}
