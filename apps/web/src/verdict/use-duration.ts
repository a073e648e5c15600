import { useFormatter } from 'next-intl';

const units = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

/** Such as `1h 30m`, in the reader's language. */
export function useDuration(): (seconds: number) => string {
  const format = useFormatter();
  return (seconds) => {
    const parts = units
      .map(([unit, size], index) => ({
        unit,
        count: Math.floor((seconds % (units[index - 1]?.[1] ?? Infinity)) / size),
      }))
      .filter(({ unit, count }) => count > 0 || (unit === 'second' && seconds < 1));
    return parts
      .map(({ unit, count }) => format.number(count, { style: 'unit', unit, unitDisplay: 'narrow' }))
      .join(' ');
  };
}
