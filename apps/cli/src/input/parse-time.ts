import { instant } from '@taintdeck/contract';
import { InvalidArgumentError } from 'commander';
import parseDuration from 'parse-duration';

/** The library would pass over what it does not know, and read `1h30x` as an hour. */
const secondsOrNull = (text: string): number | null =>
  /^(\d{1,5}[smhd]){1,4}$/.test(text) ? parseDuration(text, 's') : null;

export const instantAfter = (seconds: number): string => new Date(Date.now() + seconds * 1000).toISOString();

export function parseTime(text: string): string {
  if (instant.safeParse(text).success) return text;
  const age = secondsOrNull(text);
  if (age === null)
    throw new InvalidArgumentError('Write an instant such as 2027-01-31T22:00:00Z, or an age such as 12h.');
  return instantAfter(-age);
}

export function secondsIn(text: string): number {
  const seconds = secondsOrNull(text);
  if (!seconds) throw new InvalidArgumentError('Give a time such as 90s, 2h or 1h30m.');
  return seconds;
}
