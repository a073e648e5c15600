import { readyAmong, type ClusterState, type Workload } from '@taintdeck/scheduling';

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
