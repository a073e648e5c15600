import {
  covers,
  groupBy,
  readyAmong,
  reason,
  subjectKey,
  type ClusterImpact,
  type ClusterState,
  type PodRecord,
  type Workload,
} from '@taintdeck/scheduling';
import { warning, type Warning } from './warning';

/**
 * How many ready pods a workload must keep. Whether a StatefulSet votes cannot be seen, so each of three or more
 * members keeps its majority.
 */
export function quorumOf(state: ClusterState, workload: Workload): number {
  const pods = state.podsOf(workload);
  const members = workload.controller?.replicas ?? pods.length;
  const votes = members >= 3 && readyAmong(pods).some(({ owner }) => owner?.kind === 'StatefulSet');
  return votes ? Math.floor(members / 2) + 1 : 1;
}

/** Whether to evict this pod, with so many others ready, takes a majority. A budget says for itself what is needed. */
export function takesQuorum(state: ClusterState, pod: PodRecord, othersReady: number): boolean {
  return (
    othersReady < quorumOf(state, state.workloadOf(pod)) &&
    !state.budgets.some((budget) => covers(budget, pod))
  );
}

/** The nodes at which a rolling plan will wait in vain for a StatefulSet to spare a member. */
export function quorumNotes(state: ClusterState, { evictions, outages }: ClusterImpact): Warning[] {
  const down = new Set(outages.map(({ group }) => group));
  const guarded = evictions.filter(({ group }) => !down.has(group));
  return [...groupBy(guarded, ({ node, workload }) => `${node} ${subjectKey(workload)}`).values()].flatMap(
    (own) => {
      const [{ node, workload: name }] = own;
      const workload = state.workload(name);
      if (!workload || quorumOf(state, workload) === 1) return [];
      const ready = readyAmong(state.podsOf(workload));
      const leaving = own.filter(({ uid }) => ready.some((pod) => pod.uid === uid));
      // Each goes once the one before it is ready again, if it can be.
      const lost = Math.min(leaving.filter(({ fate }) => fate !== 'replaced').length, leaving.length - 1);
      const last = ready.find(({ uid }) => uid === leaving.at(-1)?.uid);
      return last && takesQuorum(state, last, ready.length - lost - 1)
        ? warning('error', name, reason('rolling_quorum', { ...name, namespace: last.namespace, node }))
        : [];
    },
  );
}
