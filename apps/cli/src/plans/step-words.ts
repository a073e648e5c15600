import { labelTexts, type PlanStep } from '@taintdeck/contract';
import { formatToleration, sameTolerations, type Toleration } from '@taintdeck/scheduling';
import type { Span, Tone } from '../terminal/terminal';

const tones = new Map<string, Tone>([
  ['applied', 'green'],
  ['applying', 'cyan'],
  ['scheduled', 'cyan'],
  ['paused', 'yellow'],
  ['waiting', 'dim'],
  ['emptying', 'cyan'],
  ['out', 'magenta'],
  ['returning', 'cyan'],
  ['done', 'green'],
  ['skipped', 'yellow'],
  ['awaiting_approval', 'yellow'],
  ['partly_applied', 'yellow'],
  ['stale', 'yellow'],
  ['blocked', 'red'],
  ['expired', 'yellow'],
  ['start_passed', 'yellow'],
  ['reverted', 'dim'],
  ['partly_reverted', 'yellow'],
  ['conflict', 'yellow'],
  ['warning', 'yellow'],
  ['failed', 'red'],
  ['error', 'red'],
]);

/** A status, a phase or a severity in its colour. */
export const toned = (text: string): Span => ({ text, tone: tones.get(text) });

/** A taint prints as a toleration without an operator does. */
export function differenceOf({ subject, before, after, cordon, nodeSelector }: PlanStep): string {
  const only = (sign: string, list: readonly Toleration[], other: readonly Toleration[]): string[] =>
    list
      .map(formatToleration)
      .filter((text) => !other.map(formatToleration).includes(text))
      .map((text) => sign + text);
  const parts = [...only('-', before, after), ...only('+', after, before)];
  const [was, is] = [labelTexts(nodeSelector?.before ?? {}), labelTexts(nodeSelector?.after ?? {})];
  const terms = [
    ...was.filter((text) => !is.includes(text)).map((text) => `-${text}`),
    ...is.filter((text) => !was.includes(text)).map((text) => `+${text}`),
  ];
  if (terms.length > 0) parts.push(`nodeSelector ${terms.join(' ')}`);
  if (cordon && cordon.before !== cordon.after) parts.push(cordon.after ? 'cordon' : 'uncordon');
  return (
    parts.join('  ') ||
    (subject.kind === 'Node' || sameTolerations(before, after) ? 'no change' : 'reordered')
  );
}

export const spansClusters = (steps: readonly PlanStep[]): boolean =>
  steps.some(({ cluster }) => cluster !== steps[0]?.cluster);
