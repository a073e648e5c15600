import {
  IconBan,
  IconCircleHalf2,
  IconDoorExit,
  IconQuestionMark,
  IconShieldCheck,
  IconTag,
  type Icon,
} from '@tabler/icons-react';
import { formatTaint, formatToleration, type Taint, type Toleration } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import classes from './chips.module.css';
import type { Tone } from './status';

const effectLooks = new Map<string, { tone: Tone; icon: Icon }>([
  ['NoSchedule', { tone: 'warn', icon: IconBan }],
  ['PreferNoSchedule', { tone: 'info', icon: IconCircleHalf2 }],
  ['NoExecute', { tone: 'bad', icon: IconDoorExit }],
]);

export function lookOfEffect(effect: string): { tone: Tone; icon: Icon } {
  return effectLooks.get(effect) ?? { tone: 'neutral', icon: IconQuestionMark };
}

interface TaintChipProps {
  readonly taint: Taint;
  /** Shows all of a long taint on several lines. Otherwise its key is cut, and its effect never is. */
  readonly wrap?: boolean;
  /** Leads to the page of its key. */
  readonly linked?: boolean;
}

export function TaintChip({ taint, wrap, linked }: TaintChipProps): ReactNode {
  const { tone, icon: Icon } = lookOfEffect(taint.effect);
  const text = formatTaint(taint);
  const chip = (
    <code className={classes.chip} data-tone={tone} data-wrap={wrap} title={text}>
      <Icon size={12} aria-hidden />
      <span className={classes.text}>
        <span
          className={classes.head}
          style={{ maxWidth: `calc(100% - ${taint.effect.length + 1}ch + 1px)` }}
        >
          {text.slice(0, text.length - taint.effect.length - 1)}
        </span>
        <span className={classes.effect}>:{taint.effect}</span>
      </span>
    </code>
  );
  if (!linked) return chip;
  return (
    <Link href={links.taint(taint.key)} className={classes.link}>
      {chip}
    </Link>
  );
}

export function TolerationChip({
  toleration,
  wrap,
}: {
  readonly toleration: Toleration;
  readonly wrap?: boolean;
}): ReactNode {
  const text = formatToleration(toleration);
  return (
    <code className={classes.chip} data-tone="neutral" data-wrap={wrap} title={text}>
      <IconShieldCheck size={12} aria-hidden />
      <span className={classes.text}>
        <span className={classes.head}>{text}</span>
      </span>
    </code>
  );
}

/** A label, or what a selector asks of one. */
export function TextChip({ text }: { readonly text: string }): ReactNode {
  return (
    <code className={classes.chip} data-tone="neutral" data-wrap>
      <IconTag size={12} aria-hidden />
      <span className={classes.text}>{text}</span>
    </code>
  );
}

/** Taints side by side; past `limit`, the rest are counted. */
export function TaintList({
  taints,
  limit,
  ...chip
}: Omit<TaintChipProps, 'taint'> & {
  readonly taints: readonly Taint[];
  readonly limit?: number;
}): ReactNode {
  const t = useTranslations('kit');
  const hidden = taints.slice(limit ?? taints.length);
  return (
    <span className={classes.list}>
      {taints.slice(0, limit).map((taint, index) => (
        <TaintChip key={index} taint={taint} {...chip} />
      ))}
      {hidden.length > 0 && (
        <span title={hidden.map(formatTaint).join('\n')}>{t('more', { count: hidden.length })}</span>
      )}
      {taints.length === 0 && t('noTaints')}
    </span>
  );
}
