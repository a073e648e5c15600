import { changesAnything, type Intent } from '../intent/intent';
import { taintsChangedBy } from '../intent/node-intent';
import type { Method, Step } from '../plan-model';
import type { DraftStep } from './draft';

const phases = ['lift', 'tolerate', 'restrict'] as const;
type Phase = (typeof phases)[number];

/** A toleration must outlast the taint that it is for, and be there before one that is coming. */
export function phaseOf(intent: Intent): Phase {
  if (intent.type === 'workload') return 'tolerate';
  const { add, remove } = taintsChangedBy(intent);
  const evicts = ({ effect }: { effect: string }): boolean => effect === 'NoExecute';
  const restricts = add.length > 0 || (intent.cordon?.to === true && !intent.cordon.from);
  return !restricts || (remove.some(evicts) && !add.some(evicts)) ? 'lift' : 'restrict';
}

/** Puts one cluster's steps in the order of writing, which matters only where tolerations are edited. */
export function inPhases(steps: readonly DraftStep[]): readonly DraftStep[] {
  if (steps.every(({ intent }) => intent.type === 'node')) return steps;
  return phases.flatMap((phase) => steps.filter(({ intent }) => phaseOf(intent) === phase));
}

/**
 * Numbers steps that come cluster by cluster. With waves, no wave spans two clusters, and each phase has
 * its own canary. A step that changes nothing rides along without counting, so that a canary is a real write.
 */
export function inWaves(steps: readonly DraftStep[], waves: Method['waves']): Step[] {
  let wave = 0;
  let members = 0;
  let clusterId: string | undefined;
  let canaryOf: Phase | null = null;
  const tried = new Set<Phase>(waves?.canary === 0 ? phases : []);
  return steps.map((step, position) => {
    if (!waves) return { ...step, position, wave };
    if (clusterId !== undefined && clusterId !== step.clusterId)
      [wave, members, canaryOf] = [wave + 1, 0, null];
    clusterId = step.clusterId;
    if (!changesAnything(step.intent)) return { ...step, position, wave };
    const phase = phaseOf(step.intent);
    const fits = canaryOf
      ? canaryOf === phase && members < waves.canary
      : tried.has(phase) && members < (waves.size ?? Infinity);
    if (!fits) {
      if (members > 0) wave++;
      [members, canaryOf] = [0, tried.has(phase) ? null : phase];
      tried.add(phase);
    }
    members++;
    return { ...step, position, wave };
  });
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
  return (steps.at(-1)?.wave ?? 0) + 1;
}
