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

export interface App {
  readonly kind: 'Deployment' | 'StatefulSet' | 'DaemonSet' | 'Job' | 'CronJob' | 'Pod';
  readonly namespace: string;
  readonly name: string;
  /** Running pods by pool, or by a node's short name such as `gpu-02`. */
  readonly runs: Readonly<Record<string, number | 'every-node'>>;
  readonly pending?: number;
  readonly requests: Labels;
  readonly tolerations?: readonly Toleration[];
  /** Further fields of the pod spec. */
  readonly podSpec?: Readonly<Record<string, unknown>>;
  /** Further fields of the controller's spec. */
  readonly spec?: Readonly<Record<string, unknown>>;
  readonly managedBy?: 'helm' | 'argo';
  readonly minAvailable?: number;
}

export interface Blueprint {
  readonly name: string;
  readonly labels: { readonly env: string; readonly region: string };
  readonly nodePrefix: string;
  readonly poolLabel: string;
  readonly pools: readonly Pool[];
  readonly apps: readonly App[];
}
