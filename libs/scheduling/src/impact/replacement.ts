import type { ClusterState, ControllerRecord, PodRecord, Workload } from '../model';
import { workloadOfRecord } from '../state/fold-workload';
import { subjectKey, subjectOf } from '../subject';
import type { PodOnNode, WorkloadName } from './impact-model';

const workloads = new WeakMap<ControllerRecord, Workload>();

/** A controller judged by its own template, even one that folds into an owner. */
export function asWorkload(controller: ControllerRecord): Workload {
  let workload = workloads.get(controller);
  if (!workload) workloads.set(controller, (workload = workloadOfRecord(controller)));
  return workload;
}

/** Whose template the next pod comes from. A running Job keeps its own when its CronJob changes. */
export function makerOf(state: ClusterState, pod: PodRecord, workload = state.workloadOf(pod)): Workload {
  const controller = state.controllerOf(pod);
  if (!controller || controller === workload.controller) return workload;
  return workload.kind === 'Deployment' && !workload.controller?.paused ? workload : asWorkload(controller);
}

/** Ownerless pods with one `generateName` come and go like replicas, so they count as one workload. */
export function groupOf(workload: Workload, pod: PodRecord | undefined): string {
  const prefix = pod && !pod.owner ? pod.generateName : null;
  return prefix ? `Pod/${workload.namespace}/${prefix}*` : subjectKey(workload);
}

/** The spread comes last: a literal that starts with one gets a hidden class of its own, which makes sorting slow. */
export function about<T extends object>({ kind, namespace, name }: Workload, details: T): WorkloadName & T {
  return { kind, namespace, name, ...details };
}

export function podOnNode(pod: PodRecord, workload: Workload): PodOnNode {
  const { namespace, name, uid, nodeName } = pod;
  return { namespace, pod: name, uid, node: nodeName ?? '', workload: subjectOf(workload) };
}
