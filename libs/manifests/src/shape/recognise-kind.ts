import { recordKinds, type RecordKind } from '@taintdeck/scheduling';
import { excerpt } from '../reading/manifest-error';
import { ShapeFault } from './checks';
import { nearMiss } from './near-miss';

const apiVersions: Readonly<Record<RecordKind, string>> = {
  Node: 'v1',
  Pod: 'v1',
  Deployment: 'apps/v1',
  StatefulSet: 'apps/v1',
  DaemonSet: 'apps/v1',
  ReplicaSet: 'apps/v1',
  Job: 'batch/v1',
  CronJob: 'batch/v1',
  PodDisruptionBudget: 'policy/v1',
  RuntimeClass: 'node.k8s.io/v1',
  Namespace: 'v1',
  PriorityClass: 'scheduling.k8s.io/v1',
  PersistentVolume: 'v1',
  PersistentVolumeClaim: 'v1',
  StorageClass: 'storage.k8s.io/v1',
  CSINode: 'storage.k8s.io/v1',
  CSIDriver: 'storage.k8s.io/v1',
  VolumeAttachment: 'storage.k8s.io/v1',
  NodePool: 'karpenter.sh/v1',
  MachineDeployment: 'cluster.x-k8s.io/v1beta2',
  MachineSet: 'machine.openshift.io/v1beta1',
  ResourceFlavor: 'kueue.x-k8s.io/v1beta2',
  ConfigMap: 'v1',
};

export const groupOf = (apiVersion: string): string =>
  apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

/** Null for an unrelated kind, such as Longhorn's own `Node`. A custom resource's group always has a dot. */
export function recogniseKind(kind: string, apiVersion: unknown): RecordKind | null {
  const exact = recordKinds.find((known) => known === kind);
  if (typeof apiVersion !== 'string') return exact ?? null;
  const group = groupOf(apiVersion);
  const expected = exact && groupOf(apiVersions[exact]);
  if (exact && (group === expected || (group === 'extensions' && expected === 'apps'))) return exact;
  if (group.includes('.')) return null;
  if (exact) {
    throw new ShapeFault(['apiVersion'], 'manifest_misspelt_value', {
      value: excerpt(apiVersion),
      meant: apiVersions[exact],
    });
  }
  const meant = nearMiss(kind, recordKinds);
  if (meant) throw new ShapeFault(['kind'], 'manifest_misspelt_value', { value: excerpt(kind), meant });
  return null;
}
