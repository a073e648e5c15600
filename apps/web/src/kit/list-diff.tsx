import { VisuallyHidden } from '@mantine/core';
import {
  compareText,
  formatTaint,
  formatToleration,
  type Taint,
  type Toleration,
} from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { TaintChip, TextChip, TolerationChip } from './chips';
import classes from './chips.module.css';
import { diffLists, type DiffLine } from './diff-lists';

interface DiffProps<Item> {
  readonly before: readonly Item[];
  readonly after: readonly Item[];
  /** For a row: only what changed, side by side, and at most four. */
  readonly compact?: boolean;
}

/** The order of taints means nothing, so it makes no difference here. */
export function TaintDiff({ before, after, compact }: DiffProps<Taint>): ReactNode {
  const sorted = (taints: readonly Taint[]): Taint[] =>
    taints.toSorted((a, b) => compareText(formatTaint(a), formatTaint(b)));
  return (
    <DiffLines lines={diffLists(sorted(before), sorted(after), formatTaint)} compact={compact}>
      {(taint) => <TaintChip taint={taint} wrap />}
    </DiffLines>
  );
}

export function TolerationDiff({ before, after, compact }: DiffProps<Toleration>): ReactNode {
  return (
    <DiffLines lines={diffLists(before, after, formatToleration)} compact={compact}>
      {(toleration) => <TolerationChip toleration={toleration} wrap />}
    </DiffLines>
  );
}

/** For labels and selectors, as kubectl writes them. */
export function TextDiff({ before, after, compact }: DiffProps<string>): ReactNode {
  return (
    <DiffLines lines={diffLists(before, after, (text) => text)} compact={compact}>
      {(text) => <TextChip text={text} />}
    </DiffLines>
  );
}

const signs = { added: ['+', 'good'], removed: ['−', 'bad'], kept: ['', 'neutral'] } as const;

interface LinesProps<Item> {
  readonly lines: readonly DiffLine<Item>[];
  readonly compact?: boolean;
  readonly children: (item: Item) => ReactNode;
}

export function DiffLines<Item>({ lines, compact, children }: LinesProps<Item>): ReactNode {
  const t = useTranslations('kit');
  const wanted = compact ? lines.filter(({ step }) => step !== 'kept') : lines;
  const shown = compact ? wanted.slice(0, 4) : wanted;
  return (
    <ul className={classes.diff} data-inline={compact}>
      {shown.map(({ step, item }, index) => (
        <li key={index} data-step={step}>
          <span className={classes.sign} data-tone={signs[step][1]}>
            <span aria-hidden>{signs[step][0]}</span>
            <VisuallyHidden>{t(`diff.${step}`)}</VisuallyHidden>
          </span>
          {children(item)}
        </li>
      ))}
      {wanted.length > shown.length && <li>{t('more', { count: wanted.length - shown.length })}</li>}
      {wanted.length === 0 && <li>{t('diff.none')}</li>}
    </ul>
  );
}
