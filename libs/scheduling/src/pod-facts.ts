import type { PodRecord } from './model';

export function isFinished(pod: Pick<PodRecord, 'phase'>): boolean {
  return pod.phase === 'Succeeded' || pod.phase === 'Failed';
}

/** Bound, and neither finished nor Terminating. */
export function isRunning(pod: PodRecord): boolean {
  return pod.nodeName !== null && !pod.terminating && !isFinished(pod);
}

/** A manifest that no API server has stored is not waiting for anything. */
export function isWaiting(pod: PodRecord): boolean {
  return pod.nodeName === null && pod.admitted && !pod.terminating && !isFinished(pod);
}

/** Whether its anti-affinity can match a pod of another namespace. A record of format 1 does not say. */
export function repelsWidely({ spec: { constraints, unmodelled } }: PodRecord): boolean {
  if (!constraints) return unmodelled.includes('pod-affinity');
  return constraints.podAntiAffinity?.some((term) => term.namespaces ?? term.namespaceSelector) ?? false;
}
