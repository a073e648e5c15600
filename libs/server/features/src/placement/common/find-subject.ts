import type { VisibleCluster } from '@taintdeck/fleet';
import { DomainError } from '@taintdeck/platform';
import {
  podAsWorkload,
  type ClusterState,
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
  const found = owner ? { owner, named: owner } : findOwned(state, wanted);
  if (found) return found;
  if (at !== undefined && kind === 'Pod') throw new DomainError('not-found', 'placement_pods_not_in_past');
  if (state.unreadable.some((unread) => unread === kind))
    throw new DomainError('conflict', unreadableKind(cluster, kind));
  throw new DomainError('not-found', 'workload_unknown', { cluster: cluster.name, kind, namespace, name });
}

/** A state indexes only top-most owners, so what they own is reached through their pods. */
function findOwned(state: ClusterState, { kind, namespace, name }: WorkloadName): Found | undefined {
  const isNamesake = (owner: Workload): number => Number(name.startsWith(owner.name));
  const owners = state.workloads
    .filter((owner) => owner.namespace === namespace)
    .sort((a, b) => isNamesake(b) - isNamesake(a));
  for (const owner of owners) {
    const pods = state.podsOf(owner);
    const pod = kind === 'Pod' ? pods.find((each) => each.name === name) : undefined;
    if (pod) return { owner, named: podAsWorkload(pod), pod };
    const child = pods.find((each) => each.owner?.kind === kind && each.owner.name === name);
    const controller = child ? state.controllerOf(child) : owner.controller;
    if (controller?.kind === kind && controller.name === name) {
      const spec = controller.template;
      return {
        owner,
        named: { ...owner, kind, name, controller, spec, specSource: 'template', otherTemplates: 0 },
      };
    }
  }
  return undefined;
}
