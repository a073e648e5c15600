import {
  alikeWaiting,
  describePending,
  type AlikePods,
  type PendingDraft,
} from '@taintdeck/contract/pending-pods';
import { inSlices } from '@taintdeck/platform';
import {
  diagnose,
  isWaiting,
  mayProposeTolerating,
  podAsWorkload,
  type ClusterState,
  type Diagnosis,
  type PodRecord,
} from '@taintdeck/scheduling';
import type { PlacementState } from '../common/placement-states';
import type { ClosingChanges } from './closing-changes';

const mostEntries = 20;

interface Answer {
  readonly pods: AlikePods;
  readonly diagnosis: Diagnosis;
}

export async function pendingPodsOf(
  { cluster, whole }: PlacementState,
  pods: readonly PodRecord[],
  history: ClosingChanges,
): Promise<PendingDraft[]> {
  const { result: answers } = await inSlices(answerSteps(whole, pods));
  const entries: PendingDraft[] = [];
  for (const { pods: alike, diagnosis } of answers) {
    const workload = podAsWorkload(alike[0]);
    const wanted = diagnosis.closedNodes.filter(({ node }) => mayProposeTolerating(workload, node));
    const closedBy = await history.of(cluster, wanted);
    entries.push({ ...describePending(whole, alike, diagnosis), closedBy });
  }
  return entries;
}

/** Pods that differ are diagnosed apart, and share an entry again where the answer is the same. */
function* answerSteps(whole: ClusterState, pods: readonly PodRecord[]): Generator<void, Answer[]> {
  const answers = new Map<string, Answer>();
  for (const alike of alikeWaiting(pods.filter(isWaiting)).slice(0, mostEntries)) {
    const diagnosis = diagnose(whole, alike[0]);
    const key = answerOf(diagnosis);
    answers.set(key, { diagnosis, pods: [...(answers.get(key)?.pods ?? ([] as const)), ...alike] });
    yield;
  }
  return [...answers.values()];
}

function answerOf({ groups, closedNodes, ...rest }: Diagnosis): string {
  return JSON.stringify([
    rest,
    groups.map(({ group, ...fit }) => [group.id, fit]),
    closedNodes.map(({ node }) => node.name),
  ]);
}
