import { supportingKinds, type RecordKind } from '@taintdeck/scheduling';

interface Resource {
  readonly group: string;
  readonly plural: string;
  /** Of a custom resource, which a cluster may not serve at all; the preferred one first. Any other is at `v1`. */
  readonly versions?: readonly string[];
  /** The one object of the kind that is read. */
  readonly only?: { readonly namespace: string; readonly name: string };
}

export const resources: Readonly<Record<RecordKind, Resource>> = {
  Node: { group: '', plural: 'nodes' },
  Pod: { group: '', plural: 'pods' },
  Deployment: { group: 'apps', plural: 'deployments' },
  StatefulSet: { group: 'apps', plural: 'statefulsets' },
  DaemonSet: { group: 'apps', plural: 'daemonsets' },
  ReplicaSet: { group: 'apps', plural: 'replicasets' },
  Job: { group: 'batch', plural: 'jobs' },
  CronJob: { group: 'batch', plural: 'cronjobs' },
  PodDisruptionBudget: { group: 'policy', plural: 'poddisruptionbudgets' },
  RuntimeClass: { group: 'node.k8s.io', plural: 'runtimeclasses' },
  Namespace: { group: '', plural: 'namespaces' },
  PriorityClass: { group: 'scheduling.k8s.io', plural: 'priorityclasses' },
  PersistentVolume: { group: '', plural: 'persistentvolumes' },
  PersistentVolumeClaim: { group: '', plural: 'persistentvolumeclaims' },
  StorageClass: { group: 'storage.k8s.io', plural: 'storageclasses' },
  CSINode: { group: 'storage.k8s.io', plural: 'csinodes' },
  CSIDriver: { group: 'storage.k8s.io', plural: 'csidrivers' },
  VolumeAttachment: { group: 'storage.k8s.io', plural: 'volumeattachments' },
  NodePool: { group: 'karpenter.sh', plural: 'nodepools', versions: ['v1', 'v1beta1'] },
  MachineDeployment: {
    group: 'cluster.x-k8s.io',
    plural: 'machinedeployments',
    versions: ['v1beta2', 'v1beta1'],
  },
  MachineSet: { group: 'machine.openshift.io', plural: 'machinesets', versions: ['v1beta1'] },
  ResourceFlavor: { group: 'kueue.x-k8s.io', plural: 'resourceflavors', versions: ['v1beta2', 'v1beta1'] },
  ConfigMap: {
    group: '',
    plural: 'configmaps',
    only: { namespace: 'kube-system', name: 'cluster-autoscaler-status' },
  },
};

/** Without such a kind some answers are unknown, but the cluster is still followed and can be edited. */
export function isSupporting(kind: RecordKind): boolean {
  return (supportingKinds as readonly RecordKind[]).includes(kind);
}

function collectionPath(kind: RecordKind, version: string, namespace: string | null): string {
  const { group, plural } = resources[kind];
  const root = group === '' ? '/api/v1' : `/apis/${group}/${segment(version)}`;
  return namespace === null ? `${root}/${plural}` : `${root}/namespaces/${segment(namespace)}/${plural}`;
}

/** Where a kind is listed or watched. RBAC applies `resourceNames` to a list that selects by name. */
export function listRequest(
  kind: RecordKind,
  version: string | undefined,
  query: Readonly<Record<string, string>>,
): { path: string; query: Readonly<Record<string, string>> } {
  const { only } = resources[kind];
  return {
    path: collectionPath(kind, version ?? 'v1', only?.namespace ?? null),
    query: only ? { ...query, fieldSelector: `metadata.name=${only.name}` } : query,
  };
}

export function objectPath(kind: RecordKind, namespace: string | null, name: string): string {
  return `${collectionPath(kind, 'v1', namespace)}/${segment(name)}`;
}

/** Whether an object could have this name. The others would address a collection or a parent path. */
export function isAddressable(name: string): boolean {
  return !/^\.{0,2}$|[/%]/.test(name);
}

const segment = encodeURIComponent;
