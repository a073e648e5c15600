import { alikeWaiting, describePending, type PendingDraft } from '@taintdeck/contract/pending-pods';
import { diagnose, isWaiting, type ClusterState, type Workload } from '@taintdeck/scheduling';

interface Waiting {
  readonly workload: Workload;
  readonly pending: PendingDraft;
}

/** One diagnosis for each set of alike Pending pods, made only as it is asked for. */
export function* waitingPods(state: ClusterState): Generator<Waiting> {
  for (const workload of state.workloads) {
    // A manifest of a pod has not been tried yet, so it is not Pending.
    const waiting = state.podsOf(workload).filter((pod) => pod.admitted && isWaiting(pod));
    for (const pods of alikeWaiting(waiting))
      yield { workload, pending: describePending(state, pods, diagnose(state, pods[0])) };
  }
}
