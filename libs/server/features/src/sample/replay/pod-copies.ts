import { createHash } from 'node:crypto';
import type { PodRecord } from '@taintdeck/scheduling';

/** Nothing in a story is random, so it takes the same course each time. */
export function uidFrom(seed: string): string {
  const digest = createHash('sha256').update(seed).digest('hex');
  return digest.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}

/** Another pod of the same owner, which has no node yet. */
export function siblingOf({ details: _details, ...pod }: PodRecord, createdAt: Date): PodRecord {
  const uid = uidFrom(pod.uid);
  return {
    ...pod,
    uid,
    name: pod.owner?.kind === 'StatefulSet' ? pod.name : `${pod.generateName ?? ''}${uid.slice(0, 5)}`,
    createdAt: createdAt.toISOString(),
    nodeName: null,
    scheduledAt: null,
    phase: 'Pending',
    ready: false,
    terminating: false,
  };
}

export function runningOn(pod: PodRecord, nodeName: string, since: Date): PodRecord {
  return { ...pod, nodeName, scheduledAt: since.toISOString(), phase: 'Running', ready: true };
}
