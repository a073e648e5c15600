import { controller, node, ownedBy, pod } from '@taintdeck/kube/records.test-kit';

export const room = (name, pods = 110, taints = []) =>
  node(name, taints, { allocatable: { pods }, ready: true });

export const web = (replicas) => controller('ReplicaSet', 'web', {}, { replicas });

/** A pod of `web`. One that was made `later` stands for a replacement. */
export function replica(name, nodeName, { later = false, ...fields } = {}) {
  const createdAt = later ? '2027-01-02T00:00:00Z' : '2027-01-01T00:00:00Z';
  const status = nodeName === null ? { phase: 'Pending', ready: false } : { phase: 'Running', ready: true };
  return pod(name, {}, { ...ownedBy('ReplicaSet', 'web'), nodeName, createdAt, ...status, ...fields });
}

export const evicting = (...names) => ({
  nodes: names.map((name) => ({ name, taints: [{ key: 'a', effect: 'NoExecute' }], unschedulable: false })),
  workloads: [],
});
