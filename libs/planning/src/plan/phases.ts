import type { Intent } from '../fields/intent';
import { taintsChangedBy } from '../fields/taints';
import type { Step } from './plan';

export const phases = ['lift', 'tolerate', 'restrict'] as const;
export type Phase = (typeof phases)[number];

/** A toleration must outlast the taint that it is for, and be there before one that is coming. */
export function phaseOf(intent: Intent): Phase {
  if (intent.type === 'workload') return 'tolerate';
  const { add, remove } = taintsChangedBy(intent);
  const evicts = ({ effect }: { effect: string }): boolean => effect === 'NoExecute';
  const restricts = add.length > 0 || (intent.cordon?.to === true && !intent.cordon.from);
  return !restricts || (remove.some(evicts) && !add.some(evicts)) ? 'lift' : 'restrict';
}

/** Where a canary wrote nothing, the next targets take its place. Gives the first step that must then wait. */
export function firstBehindCanary(steps: readonly Step[], wave: number, canary: number): Step | undefined {
  const proven = new Set(
    steps.filter(({ status }) => status === 'applied').map(({ intent }) => phaseOf(intent)),
  );
  return steps.filter(
    (step) => step.wave === wave && step.status === 'pending' && !proven.has(phaseOf(step.intent)),
  )[canary];
}

export function waveCountOf(steps: readonly Step[]): number {
  return steps.reduce((last, { wave }) => Math.max(last, wave), 0) + 1;
}
