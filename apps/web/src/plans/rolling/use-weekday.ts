import { weekdays } from '@taintdeck/contract';
import { useFormatter } from 'next-intl';

/** `sat` in the reader's language. */
export function useWeekday(): (day: string) => string {
  const format = useFormatter();
  // The year 2024 began on a Monday.
  return (day) =>
    format.dateTime(Date.UTC(2024, 0, 1 + weekdays.findIndex((one) => one === day)), {
      weekday: 'short',
      timeZone: 'UTC',
    });
}
