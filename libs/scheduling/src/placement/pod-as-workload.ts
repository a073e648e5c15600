import type { PodRecord, Workload } from '../model';
import { workloadOfRecord } from '../state/fold-workload';

/** The pod's own spec, free of its node, as the scheduler would see it. */
export function podAsWorkload(pod: PodRecord): Workload {
  return { ...workloadOfRecord(pod), spec: pod.spec, idle: false };
}
