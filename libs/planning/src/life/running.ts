import { reason, type Reason } from '@taintdeck/scheduling';
import { isHeld } from '../plan/maintenance';
import { firstBehindCanary } from '../plan/phases';
import { isWaiting, type Plan, type PlanStatus, type Step, type StepStatus } from '../plan/plan';
import { firstOpenInstant } from '../plan/window';
import type { Dated, LoadedPlan, Outcome, StepResult } from './events';
import { isReversal, sourceRanAgain } from './family';
import { becomes, ended, send, stopping } from './outcomes';

const statusAfterStop = new Map<string | undefined, PlanStatus>([
  ['plan_cancelled_by', 'cancelled'],
  ['plan_window_ended', 'cancelled'],
  ['plan_stale', 'stale'],
]);
const targetGone = new Set<string | undefined>(['step_target_gone', 'step_target_recreated']);

export function takeResults(plan: LoadedPlan, { results, at }: Dated<'results'>): Outcome {
  const byPosition = new Map(results.map((result) => [result.position, result]));
  const steps = plan.steps.map((step) => {
    const result = byPosition.get(step.position);
    return result && step.finishedAt === null ? withResult(plan, step, result, at) : step;
  });
  return becomes({ ...plan, steps });
}

export function stop(plan: LoadedPlan, { outcome, grown }: Dated<'stop'>): Outcome {
  const stopped = stopping(plan, outcome);
  return grown ? becomes(stopped, { type: 'store-growth', grown: [grown] }) : becomes(stopped);
}

export function endWave(plan: LoadedPlan, { clusterId, fault, at }: Dated<'wave-done'>): Outcome {
  if (!plan.running.some((cluster) => cluster.clusterId === clusterId)) return becomes(plan);
  if (plan.steps.some(isHeld)) return becomes(plan);
  const isOwn = (step: Step): boolean => step.clusterId === clusterId && step.wave === plan.wave;
  const done = fault && !plan.outcome ? failSteps(plan, isOwn, fault, at) : plan;
  if (keepsTrying(plan) && done.steps.some((step) => isOwn(step) && !step.finishedAt)) return becomes(done);
  const running = plan.running.filter((cluster) => cluster.clusterId !== clusterId);
  return advancePlan({ ...done, running }, at);
}

export function failSteps(
  plan: LoadedPlan,
  chosen: (step: Step) => boolean,
  fault: Reason,
  at: Date,
): LoadedPlan {
  const steps = plan.steps.map((step) =>
    step.finishedAt === null && chosen(step)
      ? withResult(plan, step, { ...step, outcome: 'failed', reason: fault }, at)
      : step,
  );
  return { ...plan, steps };
}

/** Once no cluster is busy, hands out the next wave or ends the plan. `assessed` is given at a start. */
export function advancePlan(plan: LoadedPlan, at: Date, assessed?: readonly string[]): Outcome {
  if (plan.running.length > 0) return becomes(plan);
  const has = (status: StepStatus): boolean => plan.steps.some((step) => step.status === status);
  const unfinished = plan.steps.filter(({ finishedAt }) => finishedAt === null);
  const { waves, rolling } = plan.method;
  const waveFailed = (waves ?? rolling) && has('failed') && unfinished.length > 0;
  const outcome = plan.outcome ?? (waveFailed ? reason('wave_failed') : null);
  if (unfinished.length > 0 && !outcome) return becomes(nextWave(plan, unfinished, at, assessed));

  const cutShort = has('pending') || (rolling && plan.outcome);
  if (cutShort || has('failed') || has('conflict')) {
    const stopped = cutShort ? statusAfterStop.get(outcome?.code) : undefined;
    return becomes(ended(plan, stopped ?? (has('applied') ? 'partly_applied' : 'failed'), outcome, at));
  }
  const applied = ended(plan, 'applied', null, at);
  const { origin, sourcePlanId, family } = plan;
  if (!isReversal(plan) || sourcePlanId === null || sourceRanAgain(plan)) return becomes(applied);
  const needless = family.filter(
    (other) => other.sourcePlanId === sourcePlanId && other.origin === 'revert' && isWaiting(other),
  );
  return becomes(
    applied,
    // Only now: a revert that is forgotten, or fails, must not leave the taint for good.
    ...(origin === 'revert' ? [send(sourcePlanId, { type: 'reverted' })] : []),
    ...needless.map(({ id }) => send(id, { type: 'supersede', outcome: reason('revert_needless') })),
  );
}

/** Nobody is at hand to retry an expiry. */
export function keepsTrying({ origin, outcome }: Pick<Plan, 'origin' | 'outcome'>): boolean {
  return origin === 'expiry' && outcome === null;
}

function withResult(plan: Plan, step: Step, result: StepResult, at: Date): Step {
  const { outcome, written, reason: cause = null } = result;
  // Whether a write without an answer went through is for `recover` to say.
  if (outcome === 'unfinished' || (outcome === 'done' && written?.certain === false))
    return { ...step, written };
  if (outcome === 'failed' && keepsTrying(plan) && cause?.code !== 'step_cluster_removed')
    return { ...step, written, status: 'pending', reason: cause };
  // What an expiry was to undo has gone with its target, so there is nothing to call a person for.
  const moot = plan.origin === 'expiry' && targetGone.has(cause?.code);
  const status = outcome === 'done' || moot ? (written?.certain ? 'applied' : 'unchanged') : outcome;
  return { ...step, written, status, reason: cause, finishedAt: at };
}

function nextWave(
  plan: LoadedPlan,
  unfinished: readonly Step[],
  at: Date,
  assessed: readonly string[] | undefined,
): LoadedPlan {
  const wave = unfinished.reduce((first, step) => Math.min(first, step.wave), Infinity);
  const replanned = replaceLostCanary(plan, wave);
  const own = replanned.steps.filter((step) => step.wave === wave && step.finishedAt === null);
  const running = [...new Set(own.map(({ clusterId }) => clusterId))].map((clusterId) => ({
    clusterId,
    assessedAt: assessed?.includes(clusterId) ? at : null,
  }));
  const pauseSeconds = assessed || wave === plan.wave ? 0 : (plan.method.waves?.pauseSeconds ?? 0);
  const window = plan.status === 'paused' ? undefined : plan.method.rolling?.window;
  const due = firstOpenInstant(window, new Date(at.getTime() + pauseSeconds * 1000));
  const nextWaveAt = due > at ? due : null;
  return { ...replanned, wave, running, nextWaveAt };
}

function replaceLostCanary(plan: LoadedPlan, wave: number): LoadedPlan {
  const canary = plan.method.waves?.canary ?? 0;
  const wroteNothing = (step: Step): boolean =>
    step.wave === wave - 1 && (step.status === 'conflict' || step.status === 'unchanged');
  const behind = canary > 0 && plan.steps.some(wroteNothing) && firstBehindCanary(plan.steps, wave, canary);
  if (!behind) return plan;
  const steps = plan.steps.map((step) =>
    step.position >= behind.position ? { ...step, wave: step.wave + 1 } : step,
  );
  return { ...plan, steps, waveCount: plan.waveCount + 1 };
}
