import { createHash } from 'node:crypto';
import type { Conflict } from '@taintdeck/contract';
import { DomainError } from '../errors/domain-error';

/** A digest of what can be edited, so that a sign-in, a delivery or a heartbeat makes no form stale. */
export function versionOf(editable: unknown): string {
  return createHash('sha256').update(JSON.stringify(editable)).digest('hex').slice(0, 16);
}

/** Call inside the writing transaction, after its lock. The caller is sent `current`, so it holds no secret. */
export function refuseStale(
  sent: string | undefined,
  current: unknown,
  resourceVersion = versionOf(current),
): void {
  if (sent === undefined || sent === resourceVersion) return;
  const details: Conflict<unknown> = { resourceVersion, current };
  throw new DomainError('conflict', 'changed_since_read', {}, details);
}
