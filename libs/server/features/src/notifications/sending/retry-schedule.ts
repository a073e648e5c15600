import type { Outcome } from './outcome';

const longestPauseSeconds = 900;
const slackPauseSeconds = 1;
const refusalsBeforePassing = 3;
/** About four days of them. */
const refusalsBeforeFailing = 400;

export interface Attempt {
  readonly kind: string;
  /** Both count the attempt just made: the message's in all, and the channel's failures in a row. */
  readonly attempts: number;
  readonly failures: number;
}

export interface NextStep {
  readonly status: 'delivered' | 'pending' | 'failed';
  readonly channelPauseSeconds: number;
  /** Set when later messages may pass this one. */
  readonly messagePauseSeconds: number | null;
}

export function nextStep(
  outcome: Outcome,
  { kind, attempts, failures }: Attempt,
  firstSeconds: number,
): NextStep {
  const { verdict, retryAfterSeconds } = outcome;
  const backOff = (times: number): number =>
    Math.min(firstSeconds * 2 ** (times - 1), longestPauseSeconds) * (1 + Math.random() / 5);
  const step = (status: NextStep['status'], pause: number, messagePause: number | null = null): NextStep => ({
    status,
    channelPauseSeconds: Math.max(pause, retryAfterSeconds, kind === 'slack' ? slackPauseSeconds : 0),
    messagePauseSeconds: messagePause,
  });
  if (verdict === 'delivered') return step('delivered', 0);
  if (verdict === 'unreadable') return step('failed', 0);
  if (verdict === 'refused' && attempts >= refusalsBeforePassing)
    return step(attempts < refusalsBeforeFailing ? 'pending' : 'failed', firstSeconds, backOff(attempts));
  return step('pending', backOff(verdict === 'refused' ? attempts : failures));
}
