import { instant } from '@taintdeck/contract';
import { InvalidArgumentError } from 'commander';
import parseDuration from 'parse-duration';

/** The library would pass over what it does not know, and read `1h30x` as an hour. */
const secondsOrNull = (text: string): number | null =>
  /^(\d{1,5}[smhd]){1,4}$/.test(text) ? parseDuration(text, 's') : null;

export const instantAfter = (seconds: number, from?: string): string =>
  new Date((from === undefined ? Date.now() : Date.parse(from)) + seconds * 1000).toISOString();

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

/** For a limit that the server has, so that the refusal names the flag and not the field. */
export const secondsBetween =
  (least: 0 | 1, most: string) =>
  (text: string): number => {
    const seconds = least === 0 && /^0[smhd]?$/.test(text) ? 0 : secondsIn(text);
    if (seconds > secondsIn(most)) throw new InvalidArgumentError(`The most is ${most}.`);
    return seconds;
  };

/** YAML writers and `date --rfc-3339` put a space between the day and the time. */
export const withoutSpace = (text: string): string => text.replace(/^(\d{4}-\d\d-\d\d) /, '$1T');

export function parseStart(written: string): string {
  const text = withoutSpace(written);
  const delay = secondsOrNull(text);
  if (delay) return instantAfter(delay);
  if (!instant.safeParse(text).success)
    throw new InvalidArgumentError(
      'Write an instant with its zone, such as 2027-01-09T02:00:00+01:00, or a delay such as 2h.',
    );
  if (Date.parse(text) <= Date.now()) throw new InvalidArgumentError('That time has passed.');
  return text;
}
