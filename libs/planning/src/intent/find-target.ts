import {
  locate,
  type ClusterState,
  type ControllerRecord,
  type NodeRecord,
  type PodRecord,
  type Subject,
} from '@taintdeck/scheduling';

/** The object that a step writes to. It can also be a pod, ReplicaSet or Job under some owner. */
export type Target = NodeRecord | ControllerRecord | PodRecord;

export function findTarget(state: ClusterState, subject: Subject): Target | undefined {
  return subject.kind === 'Node' ? state.node(subject.name) : locate(state, subject)?.record;
}
