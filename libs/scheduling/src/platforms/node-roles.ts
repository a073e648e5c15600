import type { NodeRecord, Taint } from '../model';
import { knownTaint } from './known-taints';

const controlPlaneKeys = ['control-plane', 'master', 'controlplane', 'etcd'].map(
  (role) => `node-role.kubernetes.io/${role}`,
);

export function isControlPlane({ labels, taints }: Pick<NodeRecord, 'labels' | 'taints'>): boolean {
  return (
    taints.some(({ key }) => controlPlaneKeys.includes(key)) ||
    (taints.length > 0 && controlPlaneKeys.some((key) => Object.hasOwn(labels, key)))
  );
}

export function guardsSystem(taint: Taint): boolean {
  return taint.key === 'CriticalAddonsOnly' || knownTaint(taint)?.edit === 'care';
}

/** No kubelet answers, so no pod starts there. */
export function isUnreachable({ taints }: Pick<NodeRecord, 'taints'>): boolean {
  return taints.some(({ key }) => key === 'node.kubernetes.io/unreachable');
}

/** A pod that is deleted there stays Terminating, unless somebody has declared the machine off. */
export function holdsDeletedPods(node: Pick<NodeRecord, 'taints'>): boolean {
  return isUnreachable(node) && !node.taints.some(({ key }) => key === 'node.kubernetes.io/out-of-service');
}
