import {
  controllerKinds,
  type ClusterState,
  type ControllerRecord,
  type PodRecord,
  type Reason,
  type Subject,
  type Toleration,
  type Workload,
} from '../model';
import { managerOf } from '../platforms/manager';
import { reason } from '../reason';
import { sameValue } from '../same-value';
import { formatTaint, formatToleration, sameTolerationIdentity, sameTolerations } from '../taints/taint';
import { validatePodTolerationUpdate } from '../taints/validate';
import { evictionOfPod } from './deletions';
import type { WorkloadEdit, WorkloadEditNotes } from './impact-model';
import { locate } from './locate';

/** What will roll, what cannot be edited and what cannot be undone. */
export function workloadEditNotes(
  state: ClusterState,
  { subject, tolerations: after, nodeSelector }: WorkloadEdit,
): WorkloadEditNotes {
  const { kind, name } = subject;
  const found = locate(state, subject);
  const bar = barTo(kind, found?.record);
  if (bar) return refused(bar);
  // An owned controller is reached through its pods, so one that has none is left to the API server to judge.
  if (!found?.record) return { editable: true, notes: [reason('edit_subject_unseen', { kind, name })] };
  const { workload, record } = found;
  if (record.kind === 'Pod' && nodeSelector && !sameValue(nodeSelector, record.spec.nodeSelector))
    return refused(reason('edit_pod_selector_fixed'));
  return record.kind === 'Pod'
    ? notesOnPod(state, record, workload, after)
    : notesOnController(state, record, workload, after);
}

/** Why it takes no edit at all, whichever is asked for. */
export function whyUneditable(state: ClusterState, subject: Subject): Reason | null {
  return barTo(subject.kind, locate(state, subject)?.record);
}

function barTo(kind: string, record: PodRecord | ControllerRecord | undefined): Reason | null {
  if (kind !== 'Pod' && !controllerKinds.some((each) => each === kind))
    return reason('edit_kind_unsupported', { kind });
  if (record?.kind === 'Pod') return record.mirror ? reason('edit_static_pod') : null;
  if (record?.kind !== 'Job') return null;
  if (!record.paused) return reason('edit_job_not_suspended');
  return record.job?.started ? reason('edit_job_started') : null;
}

function refused(...notes: Reason[]): WorkloadEditNotes {
  return { editable: false, notes };
}

function notesOnPod(
  state: ClusterState,
  pod: PodRecord,
  workload: Workload,
  after: readonly Toleration[],
): WorkloadEditNotes {
  const before = pod.spec.tolerations;
  const problems = validatePodTolerationUpdate(before, after);
  if (problems.length > 0) return refused(...problems);

  const notes = after
    .filter((toleration) => !before.some((old) => sameTolerationIdentity(old, toleration)))
    .map((added) => reason('edit_pod_addition_is_final', { toleration: formatToleration(added) }));
  const node = pod.nodeName === null ? undefined : state.node(pod.nodeName);
  if (node && !sameTolerations(before, after)) {
    const was = evictionOfPod(state, pod, node);
    const will = evictionOfPod(state, { ...pod, spec: { ...pod.spec, tolerations: after } }, node);
    if (was.taint && was.afterSeconds) {
      const code = will.afterSeconds === null ? 'edit_timer_cancelled' : 'edit_timer_not_moved';
      notes.unshift(reason(code, { taint: formatTaint(was.taint), seconds: was.afterSeconds }));
    } else if (will.taint && will.afterSeconds !== null && was.afterSeconds === null) {
      notes.unshift(
        reason('edit_timer_starts', { taint: formatTaint(will.taint), seconds: will.afterSeconds }),
      );
    }
  }
  if (pod.owner?.kind === 'DaemonSet') notes.push(reason('edit_daemon_pod'));
  if (pod.owner) notes.push(reason('edit_pod_only', { kind: workload.kind, name: workload.name }));
  return { editable: true, notes };
}

function notesOnController(
  state: ClusterState,
  controller: ControllerRecord,
  workload: Workload,
  after: readonly Toleration[],
): WorkloadEditNotes {
  const notes = consequences(controller);
  const pods = state
    .podsOf(workload)
    .filter(
      (pod) =>
        !pod.terminating && (controller === workload.controller || state.controllerOf(pod) === controller),
    );
  const timed = pods.filter((pod) => {
    const node = pod.nodeName === null ? undefined : state.node(pod.nodeName);
    return node && evictionOfPod(state, pod, node).afterSeconds;
  });
  if (timed.length > 0 && !sameTolerations(controller.template.tolerations, after)) {
    notes.push(reason('edit_timers_keep_running', { count: timed.length }));
  }
  const pending = pods.filter(({ nodeName }) => nodeName === null).length;
  if (controller.kind === 'StatefulSet' && pending > 0) {
    notes.push(reason('edit_statefulset_pending', { count: pending }));
  }
  const manager = managerOf(controller);
  return { editable: true, notes: manager ? [...notes, manager.directEdit] : notes };
}

function consequences(controller: ControllerRecord): Reason[] {
  const { kind, owner, paused, updateStrategy, partition, replicas } = controller;
  const rolling = reason('edit_rolls_out', { count: replicas ?? 0 });
  const onDelete = updateStrategy === 'OnDelete' ? reason('edit_on_delete') : undefined;
  switch (kind) {
    case 'Deployment':
      if (paused) return [reason('edit_deployment_paused')];
      return [
        updateStrategy === 'Recreate' && replicas ? reason('edit_recreates', { count: replicas }) : rolling,
      ];
    case 'StatefulSet':
      return [onDelete ?? (partition > 0 ? reason('edit_partition', { partition }) : rolling)];
    case 'DaemonSet':
      return [onDelete ?? reason('edit_daemonset_rolls_out'), reason('edit_daemonset_nodes_at_once')];
    case 'ReplicaSet':
      return [
        reason('edit_new_pods_only'),
        ...(owner?.kind === 'Deployment' ? [reason('edit_owner_instead', { name: owner.name })] : []),
      ];
    case 'CronJob':
      return [reason('edit_future_jobs_only')];
    case 'Job':
      return [reason('edit_job_until_resumed')];
  }
}
