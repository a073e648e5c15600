import type { PodRecord } from '../model';
import { isRunning } from '../pod-facts';
import { runsComponent } from '../pools/autoscalers';
import { taintsMissingFrom } from '../taints/taint';
import { tolerates } from '../tolerations/match';
import { type Deletion, storedTolerations } from './deletions';
import type { Transition } from './transition';

/** Its policy is not read, and a common one evicts the pods that do not tolerate a NoSchedule taint of their node. */
export function exposedToDescheduler(
  { before, nodes }: Transition,
  deletions: readonly Deletion[],
): PodRecord[] {
  if (nodes.size === 0 || !runsComponent(before, 'descheduler')) return [];
  const deleted = new Set(deletions.map(({ pod }) => pod.uid));
  return [...nodes.values()].flatMap(({ name, taints }) => {
    const added = taintsMissingFrom(taints, before.node(name)?.taints ?? []).filter(
      ({ effect }) => effect === 'NoSchedule',
    );
    const isExposed = (pod: PodRecord): boolean =>
      added.some(
        (taint) => !storedTolerations(before, pod).some((each) => tolerates(each, taint, before.settings)),
      );
    return before
      .podsOn(name)
      .filter(
        (pod) =>
          isRunning(pod) &&
          !deleted.has(pod.uid) &&
          pod.owner &&
          pod.owner.kind !== 'DaemonSet' &&
          isExposed(pod),
      );
  });
}
