import { useFormatter } from 'next-intl';
import parseMs from 'parse-ms';
import { useCallback } from 'react';

const units = ['day', 'hour', 'minute', 'second'] as const;

/** Such as `1h 30m`, in the reader's language. */
export function useDuration(): (seconds: number) => string {
  const format = useFormatter();
  return useCallback(
    (seconds) => {
      const counts = parseMs(seconds * 1000);
      return units
        .filter((unit) => counts[`${unit}s`] > 0 || (unit === 'second' && seconds < 1))
        .map((unit) => format.number(counts[`${unit}s`], { style: 'unit', unit, unitDisplay: 'narrow' }))
        .join(' ');
    },
    [format],
  );
}
