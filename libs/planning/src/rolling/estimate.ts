import { groupBy } from '@taintdeck/scheduling';
import type { Plan, Step } from '../plan/plan';
import { firstOpenInstant } from '../plan/window';

/** For emptying and recovery, until a batch has shown how long they take here. */
const assumedMs = 120_000;

/** When the last node should be back, if each batch takes as long as the others have. */
export function estimatedEnd(plan: Plan, steps: readonly Step[], now: Date): Date | null {
  const { holdSeconds, window } = plan.method.rolling ?? {};
  if (plan.status === 'paused' || plan.outcome) return null;
  const batches = [...groupBy(steps, ({ wave }) => wave).values()].map((own) => ({
    began: Math.min(...own.map(({ maintenance }) => Date.parse(maintenance?.takenAt ?? '') || Infinity)),
    ended: Math.max(...own.map(({ finishedAt }) => finishedAt?.getTime() ?? Infinity)),
  }));
  const spans = batches
    .map(({ began, ended }) => ended - began)
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  // The median, so that one batch that stood paused does not count.
  const span =
    spans[(spans.length - 1) >> 1] ?? (holdSeconds === undefined ? null : holdSeconds * 1000 + assumedMs);
  if (span === null) return null;
  let time = Math.max(now.getTime(), plan.nextWaveAt?.getTime() ?? 0);
  for (const { began } of batches.filter(({ ended }) => ended === Infinity))
    time =
      began < Infinity
        ? Math.max(time, began + span)
        : firstOpenInstant(window, new Date(time)).getTime() + span;
  return new Date(time);
}
