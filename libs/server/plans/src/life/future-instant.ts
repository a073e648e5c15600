import { DomainError } from '@taintdeck/platform';

export function futureInstant(
  text: string,
  now: Date,
  refusal: 'expiry_in_past' | 'start_in_past' = 'expiry_in_past',
): Date {
  const instant = new Date(text);
  if (instant <= now) throw new DomainError('invalid', refusal);
  // An offset can carry the last day of 9999 into a year that RFC 3339 cannot write.
  return new Date(Math.min(instant.getTime(), Date.UTC(9999, 11, 31, 23, 59, 59)));
}
