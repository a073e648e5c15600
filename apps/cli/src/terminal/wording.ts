import type { Subject } from '@taintdeck/scheduling';
import type { Line } from './terminal';

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const heading = (text: string): Line[] => ['', [{ text, tone: 'bold' }]];

export const subjectName = ({ kind, namespace, name }: Subject): string =>
  `${kind} ${namespace ? `${namespace}/` : ''}${name}`;

/** Such as `1h30m`. */
export function duration(seconds: number): string {
  const parts = {
    d: Math.floor(seconds / 86_400),
    h: Math.floor(seconds / 3600) % 24,
    m: Math.floor(seconds / 60) % 60,
    s: seconds % 60,
  };
  const named = Object.entries(parts).flatMap(([unit, count]) => (count > 0 ? [`${count}${unit}`] : []));
  return named.join('') || '0s';
}

export function someOf(names: readonly string[], shown = 3): string {
  const rest = names.length - shown;
  return rest > 1 ? `${names.slice(0, shown).join(', ')} and ${rest} more` : names.join(', ');
}
