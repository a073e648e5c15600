import type { PlanSummary } from '@taintdeck/contract';

/** A step that failed, met a conflict or was skipped has ended, and is not done. */
export function stepsDone({ progress }: PlanSummary): { done: number; total: number } {
  return { done: progress.applied + progress.unchanged, total: progress.total };
}
