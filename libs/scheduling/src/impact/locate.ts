import type { ClusterState, ControllerRecord, PodRecord, Subject, Workload } from '../model';
import { bySubject } from '../subject';

export interface Located {
  readonly workload: Workload;
  /** The subject's own record. Absent for a kind that is not watched, or an owner known only by name. */
  readonly record: PodRecord | ControllerRecord | undefined;
}

/** Finds a workload, or a pod or controller that folds into one. A state indexes only top-most owners. */
export function locate(state: ClusterState, subject: Subject): Located | undefined {
  const isIt = (record: PodRecord | ControllerRecord | null | undefined): boolean =>
    record != null && bySubject(record, subject) === 0;
  const own = state.workload(subject);
  for (const workload of own ? [own] : likelyOwners(state, subject)) {
    if (workload.controller && isIt(workload.controller)) return { workload, record: workload.controller };
    for (const pod of state.podsOf(workload)) {
      const record = subject.kind === 'Pod' ? pod : state.controllerOf(pod);
      if (isIt(record)) return { workload, record };
    }
  }
  return own && { workload: own, record: undefined };
}

/** What a controller makes is mostly named after it, so those come first. */
function likelyOwners({ workloads }: ClusterState, { namespace, name }: Subject): Workload[] {
  const isNamesake = (owner: Workload): number => Number(name.startsWith(owner.name));
  return workloads
    .filter((owner) => owner.namespace === namespace)
    .sort((a, b) => isNamesake(b) - isNamesake(a));
}
