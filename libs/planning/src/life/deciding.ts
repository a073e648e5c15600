import { reason } from '@taintdeck/scheduling';
import { isWaiting, writersOf } from '../plan/plan';
import type { Dated, LoadedPlan, Outcome } from './events';
import { becomes, ended, stopping } from './outcomes';

export const decisions = { approve: 'approved', reject: 'rejected', 'break-glass': 'break-glass' } as const;

export function decide(plan: LoadedPlan, { type, by, comment, at }: Dated<keyof typeof decisions>): Outcome {
  const decision = decisions[type];
  const approval = { decision, by: by.person, at: at.toISOString(), comment };
  return becomes(
    type === 'reject'
      ? ended({ ...plan, approval }, 'cancelled', reason('plan_rejected', by.named), at)
      : { ...plan, approval, status: 'planned' },
    { type: 'log', verb: decision, details: { comment, author: plan.author.name } },
  );
}

export function cancel(plan: LoadedPlan, { by, at }: Dated<'cancel'>): Outcome {
  const outcome = reason('plan_cancelled_by', by.named);
  return becomes(isWaiting(plan) ? ended(plan, 'cancelled', outcome, at) : stopping(plan, outcome), {
    type: 'log',
    verb: 'cancelled',
  });
}

/** An expiry stays until the plan that was made in its place has done the work. */
export function refresh(plan: LoadedPlan, { by, at }: Dated<'refresh'>): Outcome {
  const { principalId } = by.person;
  const writers = writersOf(plan).includes(principalId) ? plan.writers : [...plan.writers, principalId];
  const refreshed = { ...plan, writers };
  return isWaiting(plan) && plan.origin !== 'expiry' ? supersede(refreshed, { at }) : becomes(refreshed);
}

export function supersede(plan: LoadedPlan, { at }: { readonly at: Date }): Outcome {
  return becomes(ended(plan, 'cancelled', reason('plan_superseded'), at));
}
