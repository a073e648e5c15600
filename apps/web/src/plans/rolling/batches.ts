import type { Plan, PlanStep } from '@taintdeck/contract';
import { groupBy } from '@taintdeck/scheduling';

export interface Batch {
  readonly wave: number;
  readonly steps: readonly PlanStep[];
}

/** So many tiles are shown without folding. */
export const fewNodes = 60;

export const stepKey = ({ cluster, subject }: PlanStep): string => `${cluster}/${subject.name}`;

export const isPausedAt = ({ cluster, subject }: PlanStep, run: Plan['run']): boolean =>
  run?.pausedAt?.cluster === cluster && run.pausedAt.name === subject.name;

export const staysClosed = ({ reason }: PlanStep): boolean => reason?.code === 'step_stays_closed';

/** A node that was skipped or has failed is in the phase `done` too, which must not pass for success. */
export function shownPhase(step: PlanStep, run: Plan['run']): string {
  if (isPausedAt(step, run)) return 'stuck';
  if (staysClosed(step)) return 'closed';
  return ['skipped', 'failed', 'conflict'].includes(step.status) ? step.status : (step.phase ?? step.status);
}

export function batchesOf(steps: readonly PlanStep[]): Batch[] {
  return [...groupBy(steps, ({ wave }) => wave)]
    .map(([wave, own]) => ({ wave, steps: own }))
    .sort((a, b) => a.wave - b.wave);
}

/** Of a long run: the batch before this one, this one, and as many of the next as make a screenful. */
export function batchesAround(batches: readonly Batch[], current: number): readonly Batch[] {
  if (batches.flatMap(({ steps }) => steps).length <= fewNodes) return batches;
  let tiles = 0;
  return batches
    .filter(({ wave }) => wave >= current - 1)
    .filter(({ wave, steps }) => (tiles += steps.length) <= fewNodes || wave <= current);
}
