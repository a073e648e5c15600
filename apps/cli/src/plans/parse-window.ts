import { weekdays, type RollingInput } from '@taintdeck/contract';
import { InvalidArgumentError } from 'commander';

export type Window = NonNullable<RollingInput['window']>;

export const windowExample = '"sat,sun 02:00-06:00 Europe/Berlin"';

const dayNames = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const form = /^(?:(\D+) )?(\d\d?:\d\d) ?- ?(\d\d?:\d\d)(?: (\S+))?$/;

/** Reads `[DAYS] START-END ZONE`. The server says whether the zone exists. */
export function parseWindow(text: string): Window {
  const [, days, start, end, timeZone] = form.exec(text.trim().replace(/\s+/g, ' ')) ?? [];
  if (start === undefined || end === undefined)
    throw new InvalidArgumentError(`Write any days, the hours and a time zone, such as ${windowExample}.`);
  if (timeZone === undefined)
    throw new InvalidArgumentError('End it with a time zone, such as Europe/Berlin or UTC.');
  const open = new Set((days ?? 'mon-sun').split(/ ?, ?/).flatMap(daysIn));
  return {
    days: weekdays.filter((_, index) => open.has(index)),
    start: timeOfDay(start),
    end: timeOfDay(end === '24:00' ? '00:00' : end),
    timeZone,
  };
}

/** A day, or a range that may run over the week's end. */
function daysIn(range: string): number[] {
  const [first = 0, last = first, ...more] = range.split(/ ?- ?/).map(dayNumber);
  if (more.length > 0)
    throw new InvalidArgumentError(`"${range}" is no range of days. Write one such as mon-fri.`);
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, ahead) => (first + ahead) % 7);
}

function dayNumber(word: string): number {
  const index = word.length < 3 ? -1 : dayNames.findIndex((name) => name.startsWith(word.toLowerCase()));
  if (index < 0) throw new InvalidArgumentError(`"${word}" is no day. Write days as sat,sun or mon-fri.`);
  return index;
}

function timeOfDay(text: string): string {
  const time = text.padStart(5, '0');
  if (!/^([01]\d|2[0-3]):[0-5]\d$/.test(time)) throw new InvalidArgumentError(`${text} is no time of day.`);
  return time;
}
