import type { ReasonCode } from '@taintdeck/contract';
import type { Reason } from '@taintdeck/scheduling';
import type { UserRow } from './user-rights';

const dayMs = 24 * 3_600_000;

type Standing = Pick<
  UserRow,
  'name' | 'disabled' | 'confirmedAt' | 'unansweredSince' | 'refusedAt' | 'refreshToken'
>;

/** Why nothing may be done in a user's name now, by a session or a token; null if it may. */
export function pauseOf(user: Standing, now: Date): Reason | null {
  const because = (code: ReasonCode): Reason => ({ code, params: { name: user.name } });
  if (user.disabled) return because('paused_user_disabled');
  if (user.refusedAt) return because('paused_provider_refused');
  const deadline = deadlineOf(user);
  return deadline && deadline.at <= now ? because(deadline.code) : null;
}

/** When a pause is to be expected. Null while checks keep putting it off. */
export function pausesAt(user: Standing, now: Date): Date | null {
  const { refreshToken, unansweredSince, confirmedAt } = user;
  const isRecent = now.getTime() - (confirmedAt?.getTime() ?? 0) < dayMs;
  if (refreshToken !== null && unansweredSince === null && isRecent) return null;
  return deadlineOf(user)?.at ?? null;
}

/** The week holds with a refresh token too, so that checks which stop for any reason keep nobody in. */
function deadlineOf({ confirmedAt, unansweredSince }: Standing): { at: Date; code: ReasonCode } | null {
  if (confirmedAt === null) return null;
  const weekEnds = confirmedAt.getTime() + 7 * dayMs;
  if (unansweredSince === null) return { at: new Date(weekEnds), code: 'paused_sign_in_due' };
  return {
    at: new Date(Math.min(weekEnds, unansweredSince.getTime() + dayMs)),
    code: 'paused_provider_silent',
  };
}
