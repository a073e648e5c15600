import { DateTime, IANAZone } from 'luxon';
import type { Window } from './maintenance';

export interface Opening {
  readonly opens: Date;
  readonly closes: Date;
}

export function isTimeZone(name: string): boolean {
  return IANAZone.isValidZone(name);
}

/** The opening that an instant falls in, or else the next. A time that daylight saving skips comes that much later. */
export function openingAt({ days, start, end, timeZone }: Window, instant: Date): Opening {
  const today = DateTime.fromJSDate(instant, { zone: timeZone }).toISODate() ?? '';
  const timeOn = (day: DateTime, time: string): Date =>
    DateTime.fromISO(`${day.toISODate() ?? ''}T${time}`, { zone: timeZone }).toJSDate();
  // Yesterday's can still be open, and next week's can be the one that daylight saving leaves no time in.
  for (let ahead = -1; ahead <= 15; ahead++) {
    const day = DateTime.fromISO(today, { zone: 'utc', locale: 'en' }).plus({ days: ahead });
    if (!days.includes(day.toFormat('ccc').toLowerCase())) continue;
    const [opens, closes] = [timeOn(day, start), timeOn(end > start ? day : day.plus({ days: 1 }), end)];
    if (closes > instant && closes > opens) return { opens, closes };
  }
  throw new Error(`The window from ${start} to ${end} in ${timeZone} never opens`);
}

/** The first instant, from this one on, at which a batch may start. */
export function firstOpenInstant(window: Window | undefined, from: Date): Date {
  const opens = window ? openingAt(window, from).opens : from;
  return opens > from ? opens : from;
}
