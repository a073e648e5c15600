import { reason, type Reason } from '@taintdeck/scheduling';
import type { PlanStatus, Step } from '../plan/plan';
import type { Effect, LoadedPlan, Outcome, PlanEvent } from './events';

export function becomes(plan: LoadedPlan, ...effects: Effect[]): Outcome {
  return { plan, effects };
}

export function refuses(plan: LoadedPlan, cause: Reason | string, ...effects: Effect[]): Outcome {
  const refusal = { kind: 'conflict', reason: typeof cause === 'string' ? reason(cause) : cause } as const;
  return { plan, effects, refusal };
}

export function send(planId: string, event: PlanEvent): Effect {
  return { type: 'send', planId, event };
}

/** A step that was never going to change anything keeps the status of its preview. */
export function ended(plan: LoadedPlan, status: PlanStatus, outcome: Reason | null, at: Date): LoadedPlan {
  const steps = plan.steps.map((step): Step => {
    if (step.finishedAt !== null) return step;
    if (step.status !== 'pending') return { ...step, finishedAt: at };
    return { ...step, status: 'skipped', reason: outcome, finishedAt: at };
  });
  return { ...plan, steps, status, outcome, finishedAt: at, nextWaveAt: null, run: null };
}

/** Only the runners know which writes are in flight, so a running plan is told to stop, and ends when they have. */
export function stopping(plan: LoadedPlan, outcome: Reason): LoadedPlan {
  return { ...plan, outcome: plan.outcome ?? outcome };
}
