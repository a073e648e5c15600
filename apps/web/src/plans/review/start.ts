import { weekdays, type PlanSummary, type Rolling } from '@taintdeck/contract';

type Timed = Pick<PlanSummary, 'startAt' | 'rolling'>;

/** Whether applying it now would leave it waiting, for its start or for its window. */
export function wouldSchedule({ startAt, rolling }: Timed, now: number): boolean {
  if (startAt !== null && Date.parse(startAt) > now) return true;
  return !!rolling?.window && !isOpen(rolling.window, now);
}

/** It was scheduled, and its time came, but it did not begin. */
export function failedToStart({ status, appliedBy, appliedAt }: PlanSummary): boolean {
  return appliedBy !== null && appliedAt === null && (status === 'failed' || status === 'stale');
}

function isOpen({ days, start, end, timeZone }: NonNullable<Rolling['window']>, now: number): boolean {
  const read = (parts: Intl.DateTimeFormatOptions): string =>
    new Intl.DateTimeFormat('en-GB', { ...parts, timeZone }).format(now);
  const time = read({ hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
  const today = weekdays.findIndex((day) => day === read({ weekday: 'short' }).toLowerCase());
  const opensOn = (day: number): boolean => days.includes(weekdays.at(day) ?? '');
  if (start < end) return opensOn(today) && time >= start && time < end;
  return (opensOn(today) && time >= start) || (opensOn(today - 1) && time < end);
}
