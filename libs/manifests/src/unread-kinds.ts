import type { ClusterRecord, RecordKind } from '@taintdeck/scheduling';

const kindsNeeded: readonly RecordKind[] = [
  'Pod',
  'PersistentVolumeClaim',
  'PersistentVolume',
  'StorageClass',
  'Namespace',
];

/** `kubectl cluster-info dump` never asks for these, so their absence from it says nothing. */
const notInClusterInfo: readonly RecordKind[] = [
  'StatefulSet',
  'Job',
  'CronJob',
  'PodDisruptionBudget',
  'RuntimeClass',
];

/** default, kube-system, kube-public and kube-node-lease. Without `-A`, a dump is of two. */
const namespacesOfEveryCluster = 4;

/** A manifest of a pod or a claim says nothing of those that the cluster has. */
function showsItsKind(record: ClusterRecord): boolean {
  if (record.kind === 'Pod') return record.admitted || record.nodeName !== null;
  return record.kind !== 'PersistentVolumeClaim' || record.stored;
}

export function unreadKindsIn(records: Iterable<ClusterRecord>, dumpedNamespaces: number): RecordKind[] {
  const unread = new Set([...kindsNeeded, ...(dumpedNamespaces > 0 ? notInClusterInfo : [])]);
  for (const record of records) if (showsItsKind(record)) unread.delete(record.kind);
  if (dumpedNamespaces > 0 && dumpedNamespaces < namespacesOfEveryCluster) unread.add('Pod');
  return [...unread];
}
