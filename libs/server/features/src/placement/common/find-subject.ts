import type { VisibleCluster } from '@taintdeck/fleet';
import { DomainError } from '@taintdeck/platform';
import {
  locate,
  podAsWorkload,
  type ClusterState,
  type Located,
  type NodeRecord,
  type PodRecord,
  type Workload,
} from '@taintdeck/scheduling';
import { unreadableKind } from './unknown-parts';

export interface WorkloadName {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly at?: string;
}

export interface Found {
  readonly owner: Workload;
  /** What was named, in the form that the engine judges: the owner, or one of its controllers or pods. */
  readonly named: Workload;
  /** Set when an owned pod was named. */
  readonly pod?: PodRecord;
}

export function findNode(cluster: VisibleCluster, state: ClusterState, name: string): NodeRecord {
  const node = state.node(name);
  if (!node) throw new DomainError('not-found', 'node_unknown', { cluster: cluster.name, name });
  return node;
}

export function findWorkload(cluster: VisibleCluster, state: ClusterState, wanted: WorkloadName): Found {
  const { kind, namespace, name, at } = wanted;
  const owner = state.workload(wanted);
  if (owner) return { owner, named: owner };
  const owned = locate(state, wanted);
  if (owned) return judgedAs(owned);
  if (at !== undefined && kind === 'Pod') throw new DomainError('not-found', 'placement_pods_not_in_past');
  if (state.unreadable.some((unread) => unread === kind))
    throw new DomainError('conflict', unreadableKind(cluster, kind));
  throw new DomainError('not-found', 'workload_unknown', { cluster: cluster.name, kind, namespace, name });
}

function judgedAs({ workload: owner, record }: Located): Found {
  if (!record) return { owner, named: owner };
  if (record.kind === 'Pod') return { owner, named: podAsWorkload(record), pod: record };
  const { kind, name, template: spec } = record;
  return {
    owner,
    named: { ...owner, kind, name, controller: record, spec, specSource: 'template', otherTemplates: 0 },
  };
}
