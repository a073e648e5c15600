import type { ClusterState, NodeRecord, PodRecord, Toleration, Workload } from '../model';
import { reason } from '../reason';
import { cordonTaint, sameTaintIdentity } from '../taints/taint';
import type { EffectiveToleration } from '../tolerations/additions';
import { tolerationOf } from '../tolerations/match';
import type { Rules } from './admit';
import { isNoExecute, evaluatePlacement } from './evaluate-placement';
import { placementOf } from './placement';
import { profileOfPod, profileOfTemplate } from './profile';
import type { Verdict } from './verdict';
import { classOf } from './workload-classes';

/** The tolerations that the workload's next pod will be stored with, in order. */
export function effectiveTolerations(state: Rules, workload: Workload): readonly EffectiveToleration[] {
  return classOf(state, workload).effective;
}

/** How the workload's next pod would fare on the node. The node need not be in the state. */
export function explain(state: Rules, workload: Workload, node: NodeRecord): Verdict {
  return evaluatePlacement(classOf(state, workload), node);
}

/**
 * How this very pod fares, by its stored tolerations. `schedulable` asks whether it could be placed now,
 * so a running pod may well be `blocked` and yet never evicted.
 */
export function explainPod(state: ClusterState, pod: PodRecord, node: NodeRecord): Verdict {
  const verdict = evaluatePlacement(profileOfPod(state, pod), node);
  const controller = state.controllerOf(pod);
  if (controller?.kind !== 'DaemonSet') return verdict;

  // Its controller goes by the current template, whatever the pod itself tolerates.
  const { daemonSet, blockers } = evaluatePlacement(
    profileOfTemplate(state, { namespace: pod.namespace, spec: controller.template, daemon: true }),
    node,
  );
  const deleted = daemonSet?.shouldContinueRunning === false;
  const evictedAfterSeconds = blockers.some(({ taint }) => isNoExecute(taint))
    ? 0
    : verdict.evictedAfterSeconds;
  const code = deleted ? 'verdict_daemon_pod_deleted' : 'verdict_daemon_pod_stays';
  return {
    ...verdict,
    daemonSet,
    evictedAfterSeconds,
    discouragedBy: [],
    notes: daemonSet?.shouldRun ? verdict.notes : [...verdict.notes, reason(code)],
    fit: !verdict.schedulable ? verdict.fit : evictedAfterSeconds === null ? 'fits' : 'evicted-later',
  };
}

/** Names, sorted. Judged by taints, cordon, nodeName and selectors; free capacity never changes it. */
export function schedulableOn(state: ClusterState, workload: Workload): string[] {
  return placementOf(state)
    .eligibleNodes(workload)
    .map(({ name }) => name);
}

/** The least that lifts the verdict's taint and cordon blockers. No toleration lifts the others. */
export function narrowestTolerations({ blockers }: Pick<Verdict, 'blockers'>): Toleration[] {
  const taints = blockers.flatMap(({ taint }) => taint ?? []);
  const cordoned = blockers.some(({ type }) => type === 'cordon');
  if (cordoned && !taints.some((taint) => sameTaintIdentity(taint, cordonTaint) && !taint.value)) {
    taints.push(cordonTaint);
  }
  return taints.map(tolerationOf);
}
