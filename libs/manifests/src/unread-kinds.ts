import type { ClusterRecord, RecordKind } from '@taintdeck/scheduling';

const kindsNeeded: readonly RecordKind[] = [
  'Pod',
  'PersistentVolumeClaim',
  'PersistentVolume',
  'StorageClass',
  'Namespace',
];

/** A manifest of a pod or a claim says nothing of those that the cluster has. */
function showsItsKind(record: ClusterRecord): boolean {
  if (record.kind === 'Pod') return record.admitted || record.nodeName !== null;
  return record.kind !== 'PersistentVolumeClaim' || record.stored;
}

/** The kinds that files do not show, so that what depends on them is unknown rather than empty. */
export function unreadKindsIn(records: Iterable<ClusterRecord>): RecordKind[] {
  const unread = new Set(kindsNeeded);
  for (const record of records) if (showsItsKind(record)) unread.delete(record.kind);
  return [...unread];
}
