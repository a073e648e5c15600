import type { ClusterState, ControllerRecord, PodRecord, Subject, Workload } from '../model';
import { bySubject } from '../subject';

export interface Located {
  readonly workload: Workload;
  /** The subject's own record. Absent for a kind that is not watched, or an owner known only by name. */
  readonly record: PodRecord | ControllerRecord | undefined;
}

/** Finds a workload, or a pod or controller that folds into one. */
export function locate(state: ClusterState, subject: Subject): Located | undefined {
  const isIt = (record: PodRecord | ControllerRecord | null | undefined): boolean =>
    record != null && bySubject(record, subject) === 0;
  const own = state.workload(subject);
  for (const workload of own ? [own] : workloadsIn(state, subject.namespace)) {
    if (workload.controller && isIt(workload.controller)) return { workload, record: workload.controller };
    for (const pod of state.podsOf(workload)) {
      const record = subject.kind === 'Pod' ? pod : state.controllerOf(pod);
      if (isIt(record)) return { workload, record };
    }
  }
  return own && { workload: own, record: undefined };
}

function workloadsIn({ workloads }: ClusterState, namespace: string | null): Workload[] {
  return workloads.filter((workload) => workload.namespace === namespace);
}
