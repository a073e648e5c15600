import { reason, type Reason } from '@taintdeck/scheduling';
import { isWaiting, type Plan } from '../plan/plan';
import type { Dated, LoadedPlan, Outcome } from './events';
import { isBeingReverted, reversalOf } from './family';
import { becomes, send, stopping } from './outcomes';
import { refusalToProlong } from './senders';

/** Long enough for another replica to take a cluster over. */
export const expiryGraceMs = 15_000;

/** It moves the expiry of every run of the request, since each would undo a part of it. */
export function extend(plan: LoadedPlan, { by, expiresAt }: Dated<'extend'>): Outcome {
  const armed = plan.expiryStatus === 'scheduled';
  const others = plan.family.filter(({ expiryStatus }) => armed && expiryStatus === 'scheduled');
  const prolongs = [plan, ...others].some((each) => each.expiresAt && expiresAt > each.expiresAt);
  const refusal = prolongs && refusalToProlong(by, plan);
  if (refusal) return { plan, effects: [], refusal: { kind: 'forbidden', reason: refusal } };
  return becomes(
    { ...plan, expiresAt },
    ...others.map(({ id }) => send(id, { type: 'move-expiry', expiresAt })),
    { type: 'log', verb: 'extended', details: { from: plan.expiresAt, to: expiresAt } },
  );
}

export function expire(plan: LoadedPlan, { seenAt, reversal, at }: Dated<'expire'>): Outcome {
  if (!plan.expiresAt || plan.expiresAt > at) return becomes(plan);
  if (plan.status === 'applying') return becomes(stopping(plan, reason('plan_window_ended')));
  // It stays due. A revert that is running may leave something for it.
  if (plan.updatedAt > seenAt || isBeingReverted(plan)) return becomes(plan);
  if (!reversal) return becomes({ ...plan, expiryStatus: 'cancelled' });
  return becomes(
    { ...plan, expiryStatus: 'started', expiryPlanId: reversal.id },
    { type: 'store-reversal' },
    send(reversal.id, { type: 'launch', assessed: reversal.assessed }),
  );
}

/** A revert has done all of its work, which leaves none for the expiry. */
export function reverted(plan: LoadedPlan): Outcome {
  const reversal = reversalOf(plan);
  if (reversal?.status === 'applied' || reversal?.status === 'applying') return becomes(plan);
  const cancelled = { ...plan, expiryStatus: 'cancelled' } as const;
  return reversal ? becomes(cancelled, send(reversal.id, { type: 'supersede' })) : becomes(cancelled);
}

/** Why a plan whose time is up has not been undone, unless somebody has decided that it shall not be. */
export function expiryProblem(plan: Plan, reversal: Plan | undefined, now: Date): Reason | null {
  const { id: planId, expiresAt, expiryStatus } = plan;
  if (!expiresAt || (expiryStatus !== 'scheduled' && expiryStatus !== 'started')) return null;
  const params = { planId, expiresAt: expiresAt.toISOString() };
  if (!reversal || reversal.status === 'applying')
    return now.getTime() - expiresAt.getTime() >= expiryGraceMs ? reason('expiry_overdue', params) : null;
  if (reversal.status === 'applied' || reversal.status === 'cancelled') return null;
  return reason(isWaiting(reversal) ? 'expiry_waiting' : 'expiry_stopped', params);
}
