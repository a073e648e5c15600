import { Tooltip } from '@mantine/core';
import type { Change } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useExactTime } from '../kit/time';

export const clock = { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' } as const;

/** The time of day in the reader's zone; on hover, the date, the zone and the recorded instant. */
export function ClockTime({ at }: { readonly at: string }): ReactNode {
  const exact = useExactTime();
  return (
    <Tooltip label={`${exact(at)} · ${at}`} openDelay={200}>
      <time dateTime={at}>{useFormatter().dateTime(new Date(at), clock)}</time>
    </Tooltip>
  );
}

/** Two instants as short texts: with their dates only if they are on different days. */
export function useEnds(): (from: string, to: string) => { from: string; to: string } {
  const format = useFormatter();
  return (from, to) => {
    const oneDay = new Date(from).toDateString() === new Date(to).toDateString();
    const options = oneDay ? clock : ({ ...clock, month: 'short', day: 'numeric' } as const);
    return { from: format.dateTime(new Date(from), options), to: format.dateTime(new Date(to), options) };
  };
}

/** "Between A and B", for what was not seen as it happened. */
export function Interval({ change: { type, earliestAt, at } }: { readonly change: Change }): ReactNode {
  const t = useTranslations('history');
  const ends = useEnds();
  return earliestAt !== null && t(type === 'gap' ? 'fromTo' : 'between', ends(earliestAt, at));
}
