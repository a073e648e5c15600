import { compareText, isFinished, type PodRecord } from '@taintdeck/scheduling';

/** The pods that stand in for `count` that have gone. Clocks differ, so they are told by being the newest. */
export function replacementsAmong(pods: readonly PodRecord[], count: number): PodRecord[] {
  return pods
    .filter((pod) => !pod.terminating && !isFinished(pod))
    .sort((a, b) => compareText(b.createdAt ?? '', a.createdAt ?? '') || Number(a.ready) - Number(b.ready))
    .slice(0, count);
}
