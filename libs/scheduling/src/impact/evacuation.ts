import type { ClusterState, NodeRecord, PodRecord } from '../model';
import { isSelected, passesTaintsAndCordon } from '../placement/evaluate-placement';
import { classOf } from '../placement/workload-classes';
import { isFinished } from '../pod-facts';
import type { ClusterEdit, PodOnNode } from './impact-model';
import { groupOf, makerOf, podOnNode } from './replacement';
import { Transition } from './transition';

/** A pod that must leave before its node counts as empty. */
export interface Evacuee extends PodOnNode {
  readonly record: PodRecord;
  readonly group: string;
  /** Its replacement tolerates the edit, and so can land on the same node. */
  readonly comesBack: boolean;
}

/** As for `kubectl drain`, daemon and mirror pods stay. So do finished pods, which hold nothing but their logs. */
export function leavesItsNode(pod: PodRecord): boolean {
  return !pod.mirror && pod.owner?.kind !== 'DaemonSet' && !isFinished(pod);
}

/** The pods on the nodes that the edit empties, with those that are terminating already. */
export function evacueesOf(state: ClusterState, edit: ClusterEdit): Evacuee[] {
  const transition = new Transition(state, edit);
  const comesBack = (pod: PodRecord, node: NodeRecord): boolean => {
    const maker = makerOf(transition, pod);
    if (maker.spec.nodeName !== null) return maker.spec.nodeName === node.name;
    const profile = classOf(state, maker);
    return passesTaintsAndCordon(profile, node) && isSelected(profile, node);
  };
  return (edit.emptied ?? [])
    .flatMap((name) => transition.after.node(name) ?? [])
    .flatMap((node) =>
      state
        .podsOn(node.name)
        .filter(leavesItsNode)
        .map((record) => {
          const workload = state.workloadOf(record);
          return {
            record,
            group: groupOf(workload, record),
            comesBack: record.owner !== null && comesBack(record, node),
            ...podOnNode(record, workload),
          };
        }),
    );
}
