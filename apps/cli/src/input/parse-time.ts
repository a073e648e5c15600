import { instant } from '@taintdeck/contract';
import { InvalidArgumentError } from 'commander';

const secondsPer: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

function secondsOrNull(text: string): number | null {
  if (!/^(\d{1,5}[smhd]){1,4}$/.test(text)) return null;
  const parts = [...text.matchAll(/(\d+)(\D)/g)];
  return parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (secondsPer[unit] ?? 0), 0);
}

export const instantAfter = (seconds: number): string => new Date(Date.now() + seconds * 1000).toISOString();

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
