import type { Subject } from '@taintdeck/scheduling';
import prettyMs from 'pretty-ms';
import type { Line } from './terminal';

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const heading = (text: string): Line[] => ['', [{ text, tone: 'bold' }]];

export const subjectName = ({ kind, namespace, name }: Subject): string =>
  `${kind} ${namespace ? `${namespace}/` : ''}${name}`;

/** Such as `1h30m`. */
export const duration = (seconds: number): string =>
  seconds === 0 ? '0s' : prettyMs(seconds * 1000, { hideYear: true }).replaceAll(' ', '');

export function someOf(names: readonly string[], shown = 3): string {
  const rest = names.length - shown;
  return rest > 1 ? `${names.slice(0, shown).join(', ')} and ${rest} more` : names.join(', ');
}

export const toTheSecond = (instant: string): string => instant.replace(/\.\d+Z$/, 'Z');

/** Such as `2027-01-09T02:00:00Z (in 8d 11h)`. */
export function comingTime(instant: string): string {
  const time = new Date(instant);
  const ahead = time.getTime() - Date.now();
  const distance = prettyMs(ahead, { unitCount: 2, secondsDecimalDigits: 0, hideSeconds: ahead > 600_000 });
  return `${toTheSecond(time.toISOString())}${ahead >= 1000 ? ` (in ${distance})` : ''}`;
}
