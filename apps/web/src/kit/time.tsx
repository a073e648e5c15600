import { Tooltip } from '@mantine/core';
import { useFormatter, useTranslations } from 'next-intl';
import { useSyncExternalStore, type ReactNode } from 'react';

const tickMs = 5000;
const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function onTick(listener: () => void): () => void {
  listeners.add(listener);
  timer ??= setInterval(() => listeners.forEach((one) => one()), tickMs);
  return () => listeners.delete(listener);
}

/** The present, to five seconds, from one timer for the whole page. */
export function useNow(): number {
  return useSyncExternalStore(onTick, () => Math.floor(Date.now() / tickMs) * tickMs);
}

export function useRelativeTime(): (instant: string) => string {
  const t = useTranslations('kit');
  const format = useFormatter();
  const now = useNow();
  return (instant) =>
    Math.abs(Date.parse(instant) - now) < 2 * tickMs
      ? t('justNow')
      : format.relativeTime(new Date(instant), now);
}

/** To the second, in the reader's zone, which it names. */
export function useExactTime(): (instant: string) => string {
  const format = useFormatter();
  return (instant) => format.dateTime(new Date(instant), { dateStyle: 'medium', timeStyle: 'long' });
}

/** "5 minutes ago" with the exact time on hover or touch; `exact` swaps the two. */
export function Time({ at, exact = false }: { readonly at: string; readonly exact?: boolean }): ReactNode {
  const relative = useRelativeTime()(at);
  const absolute = useExactTime()(at);
  return (
    <Tooltip label={exact ? relative : absolute} openDelay={200}>
      <time dateTime={at} style={{ whiteSpace: 'nowrap' }}>
        {exact ? absolute : relative}
      </time>
    </Tooltip>
  );
}
