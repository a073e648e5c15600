import { renderReason, type ReasonCode } from '@taintdeck/contract';
import type { Reason } from '@taintdeck/scheduling';

export type FaultKind =
  | 'invalid'
  | 'unauthenticated'
  | 'forbidden'
  | 'not-found'
  | 'conflict'
  | 'too-large'
  | 'too-often'
  | 'unavailable';

/** What a service throws. It knows nothing of HTTP or GraphQL; each transport maps it once. */
export class DomainError extends Error {
  readonly reason: Reason;

  constructor(
    readonly kind: FaultKind,
    cause: ReasonCode | Reason,
    params: Reason['params'] = {},
    /** Sent to the caller as it is. */
    readonly details?: unknown,
  ) {
    const reason = typeof cause === 'string' ? { code: cause, params } : cause;
    super(renderReason(reason));
    this.reason = reason;
  }
}
