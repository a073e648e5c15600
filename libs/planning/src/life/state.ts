import { reason, type Reason } from '@taintdeck/scheduling';
import { isWaiting, type Plan, type PlanStatus } from '../plan/plan';
import { revertedBy, type Related } from './family';

export type PlanState = PlanStatus | 'blocked' | 'expired' | 'start_passed' | 'reverted' | 'partly_reverted';

/** A start is late after this long, unless a window is still open. */
export const startGraceMs = 15_000;

/** What is true of a plan now. Its status only says how far its own run came. */
export function stateOf(plan: Related, { now, blocked }: { now: Date; blocked: boolean }): PlanState {
  const reversal = revertedBy(plan);
  if (reversal) return reversal.leavesSome ? 'partly_reverted' : 'reverted';
  if (!isWaiting(plan)) return plan.status;
  const late = tooLate(plan, now);
  if (late) return late.code === 'plan_expired' ? 'expired' : 'start_passed';
  return blocked ? 'blocked' : plan.status;
}

/** Why it can no longer start at the times that it was made for. */
export function tooLate(
  { startAt, expiresAt }: Pick<Plan, 'startAt' | 'expiresAt'>,
  now: Date,
): Reason | null {
  if (expiresAt && expiresAt <= now) return reason('plan_expired');
  const missed = startAt && now.getTime() - startAt.getTime() > startGraceMs;
  return missed ? reason('start_passed', { startAt: startAt.toISOString() }) : null;
}

/** Null once that time has come: the stored one stays until the wave has ended. */
export function nextWaveAhead(
  { status, nextWaveAt }: { readonly status: string; readonly nextWaveAt: Date | null },
  now: Date,
): Date | null {
  return nextWaveAt && (status === 'scheduled' || nextWaveAt > now) ? nextWaveAt : null;
}
