import type { ClusterRecord, NodeRecord, PodRecord } from '@taintdeck/scheduling';
import { runningOn, siblingOf } from './pod-copies';

const longLivedOwners = ['ReplicaSet', 'StatefulSet', 'DaemonSet'];

export function isNewerThan(instant: Date, { createdAt }: ClusterRecord): boolean {
  return new Date(createdAt ?? 0) > instant;
}

/** The cluster before anything went wrong: without what has been created since, and with an older set of pods. */
export function recordsAt(start: Date, records: readonly ClusterRecord[]): ClusterRecord[] {
  const older = records.filter((record) => !isNewerThan(start, record));
  const nodes = new Set(older.filter(({ kind }) => kind === 'Node').map(({ name }) => name));
  const forerunnerOf = (pod: PodRecord): PodRecord[] => {
    if (!longLivedOwners.includes(pod.owner?.kind ?? '')) return [];
    const forerunner = siblingOf(pod, start);
    if (pod.nodeName === null) return [forerunner];
    return nodes.has(pod.nodeName) ? [runningOn(forerunner, pod.nodeName, start)] : [];
  };
  return [
    ...older.map((record) => (record.kind === 'Node' ? inGoodHealth(record, start) : record)),
    ...records.flatMap((record) => (record.kind === 'Pod' ? forerunnerOf(record) : [])),
  ];
}

function inGoodHealth({ silent: _silent, ...node }: NodeRecord, start: Date): NodeRecord {
  const taints = node.taints.filter(({ timeAdded }) => new Date(timeAdded ?? 0) <= start);
  return { ...node, taints, unschedulable: false, ready: true };
}
