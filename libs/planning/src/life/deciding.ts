import { reason } from '@taintdeck/scheduling';
import { isLapse, isUnderWay, isWaiting, writersOf } from '../plan/plan';
import type { Dated, LoadedPlan, Outcome } from './events';
import { becomes, ended, refuses, stopping } from './outcomes';
import { tooLate } from './state';
import { recalled } from './steering';

export const decisions = { approve: 'approved', reject: 'rejected', 'break-glass': 'break-glass' } as const;

export function decide(plan: LoadedPlan, { type, by, comment, at }: Dated<keyof typeof decisions>): Outcome {
  const late = type !== 'reject' && tooLate(plan, at);
  if (late) return refuses(plan, late);
  const decision = decisions[type];
  const approvalReasons = plan.approvalReasons.filter((one) => !isLapse(one));
  const approval = { decision, by: by.person, at: at.toISOString(), comment };
  return becomes(
    type === 'reject'
      ? ended({ ...plan, approval }, 'cancelled', reason('plan_rejected', by.named), at)
      : { ...plan, approval, approvalReasons, status: 'planned' },
    { type: 'log', verb: decision, details: { comment, author: plan.author.name } },
  );
}

export function cancel(plan: LoadedPlan, { by, at }: Dated<'cancel'>): Outcome {
  const outcome = reason('plan_cancelled_by', by.named);
  const log = { type: 'log', verb: 'cancelled' } as const;
  if (!isUnderWay(plan)) return becomes(ended(plan, 'cancelled', outcome, at), log);
  return becomes(stopping(plan.method.rolling ? recalled(plan, outcome, at) : plan, outcome), log);
}

/** An expiry stays until the plan that was made in its place has done the work. */
export function refresh(plan: LoadedPlan, { by, at }: Dated<'refresh'>): Outcome {
  const { principalId } = by.person;
  const writers = writersOf(plan).includes(principalId) ? plan.writers : [...plan.writers, principalId];
  const refreshed = { ...plan, writers };
  const hasNotRun = isWaiting(plan) || plan.status === 'scheduled';
  return hasNotRun && plan.origin !== 'expiry' ? supersede(refreshed, { at }) : becomes(refreshed);
}

export function supersede(
  plan: LoadedPlan,
  { outcome = reason('plan_superseded'), at }: Omit<Dated<'supersede'>, 'type'>,
): Outcome {
  return becomes(ended(plan, 'cancelled', outcome, at));
}
