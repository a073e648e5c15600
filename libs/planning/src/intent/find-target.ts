import type { ClusterState, Subject } from '@taintdeck/scheduling';
import type { Target } from './intent';

/** The object that a step writes to. It can also be a pod, ReplicaSet or Job under some owner. */
export function findTarget(state: ClusterState, subject: Subject): Target | undefined {
  if (subject.kind === 'Node') return state.node(subject.name);
  const isIt = (record: Target | null | undefined): record is Target =>
    record?.kind === subject.kind && record.name === subject.name;
  const own = state.workload(subject);
  if (isIt(own?.controller)) return own.controller;
  for (const workload of own ? [own] : state.workloads) {
    if (workload.namespace !== subject.namespace) continue;
    const pods = state.podsOf(workload);
    const found = [workload.controller, ...pods, ...pods.map((pod) => state.controllerOf(pod))].find(isIt);
    if (found) return found;
  }
  return undefined;
}
