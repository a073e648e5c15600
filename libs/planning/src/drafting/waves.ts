import { changesAnything } from '../intent/intent';
import { phaseOf, phases, type Phase } from '../plan/phases';
import type { Method, Step } from '../plan/plan';
import type { DraftStep } from './draft';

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
