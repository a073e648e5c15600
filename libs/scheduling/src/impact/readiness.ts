import type { PodRecord } from '../model';
import { isRunning } from '../pod-facts';

/** A file that gives no pod's readiness describes a healthy workload, not one that is down. */
export function readyAmong(pods: readonly PodRecord[]): PodRecord[] {
  const saysNothing = pods.every(({ ready, resourceVersion }) => !ready && resourceVersion === '');
  return pods.filter((pod) => isRunning(pod) && (pod.ready || saysNothing));
}
