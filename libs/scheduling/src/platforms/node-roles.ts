import type { NodeRecord, Taint } from '../model';
import { knownTaint } from './known-taints';

export const outOfServiceKey = 'node.kubernetes.io/out-of-service';

const controlPlaneKey = /^node-role\.[^/]+\/(control-plane|controlplane|master|etcd)$/;

/** One without a taint is open to all, as in a small cluster. */
export function isControlPlane({ labels, taints }: Pick<NodeRecord, 'labels' | 'taints'>): boolean {
  const keys = taints.length > 0 ? [...taints.map(({ key }) => key), ...Object.keys(labels)] : [];
  return keys.some((key) => controlPlaneKey.test(key));
}

export function guardsSystem(taint: Taint): boolean {
  return taint.key === 'CriticalAddonsOnly' || knownTaint(taint)?.edit === 'care';
}

/** No kubelet answers, so no pod starts there. */
export function isUnreachable({ taints }: Pick<NodeRecord, 'taints'>): boolean {
  return taints.some(({ key }) => key === 'node.kubernetes.io/unreachable');
}

/** A node that has yet to report gets the not-ready taint as it registers. */
export function isDown({ ready, silent, taints }: NodeRecord): boolean {
  if (ready !== null) return !ready;
  return silent ?? taints.some(({ key }) => key === 'node.kubernetes.io/not-ready');
}

const removalKeys = ['ToBeDeletedByClusterAutoscaler', 'karpenter.sh/disrupted', 'karpenter.sh/disruption'];

export function isBeingRemoved({ taints }: Pick<NodeRecord, 'taints'>): boolean {
  return taints.some(({ key }) => removalKeys.includes(key));
}

/** A pod that is deleted there stays Terminating, unless somebody has declared the machine off. */
export function holdsDeletedPods(node: Pick<NodeRecord, 'taints'>): boolean {
  return isUnreachable(node) && !node.taints.some(({ key }) => key === outOfServiceKey);
}

/** Fargate's own scheduler makes a node for each pod that a profile selects, whatever the pod tolerates. */
export function isFargate({ taints }: Pick<NodeRecord, 'taints'>): boolean {
  return taints.some(({ key, value }) => key === 'eks.amazonaws.com/compute-type' && value === 'fargate');
}
