import { evictionOf, type ClusterSettings, type Taint, type Toleration } from '@taintdeck/scheduling';

/**
 * Replays the arrival of the node's taints. The first that gives the pod a limit starts its timer, which no later
 * taint moves; only one that is not tolerated at all cuts it short.
 */
export function estimateEviction(
  taints: readonly (Taint & { readonly since: string | null })[],
  tolerations: readonly Toleration[],
  boundAt: string | null,
  settings: ClusterSettings,
): string | null {
  const evicting = taints.filter(({ effect }) => effect === 'NoExecute');
  const metAt = ({ since }: (typeof taints)[number]): number =>
    Math.max(Date.parse(since ?? ''), Date.parse(boundAt ?? '') || 0);
  const arrivals = evicting.map(metAt).sort((a, b) => a - b);
  if (arrivals.some(Number.isNaN)) return null;
  let due = Infinity;
  for (const now of arrivals) {
    const present = evicting.filter((taint) => metAt(taint) <= now);
    const { afterSeconds, toleration } = evictionOf(present, tolerations, settings);
    if (afterSeconds !== null && (due === Infinity || toleration === null))
      due = Math.min(due, now + afterSeconds * 1000);
  }
  return due === Infinity ? null : new Date(due).toISOString();
}
