import { VisuallyHidden } from '@mantine/core';
import {
  IconCircleFilled,
  IconCircleHalf2,
  IconMinus,
  IconStopwatch,
  IconX,
  type Icon,
} from '@tabler/icons-react';
import type { MatrixCell, NodeGroup } from '@taintdeck/contract';
import type { Fit } from '@taintdeck/scheduling';
import { useFormatter, useTranslations } from 'next-intl';
import { memo, type ReactNode } from 'react';
import { Status, Tag, type Tone } from '../kit/status';
import { useDuration } from './use-duration';
import classes from './verdict.module.css';

export const fitLooks: Readonly<Record<Fit, { tone: Tone; icon: Icon }>> = {
  fits: { tone: 'good', icon: IconCircleFilled },
  discouraged: { tone: 'info', icon: IconCircleHalf2 },
  'evicted-later': { tone: 'warn', icon: IconStopwatch },
  blocked: { tone: 'bad', icon: IconX },
  'not-selected': { tone: 'neutral', icon: IconMinus },
};

export const isFit = (fit: string): fit is Fit => Object.hasOwn(fitLooks, fit);

export function FitStatus({ fit, pill }: { readonly fit: string; readonly pill?: boolean }): ReactNode {
  const t = useTranslations('verdict');
  if (!isFit(fit)) return <Tag>{fit}</Tag>;
  return (
    <Status {...fitLooks[fit]} pill={pill} title={t(`fitHints.${fit}`)}>
      {t(`fits.${fit}`)}
    </Status>
  );
}

export function FitLegend(): ReactNode {
  return Object.keys(fitLooks).map((fit) => <FitStatus key={fit} fit={fit} />);
}

interface FitMarkProps {
  readonly cell: MatrixCell;
  readonly group: NodeGroup;
}

/** A cell at a glance: its shape, and the pods that run there now. Scrolling must not render it again. */
export const FitMark = memo(function FitMark({ cell, group }: FitMarkProps): ReactNode {
  const t = useTranslations('verdict');
  const format = useFormatter();
  const duration = useDuration();
  const { fit, running, eligibleNodeCount: eligible, evictedAfterSeconds: seconds } = cell;
  if (!isFit(fit)) return <Tag>{fit}</Tag>;
  const { tone, icon: Icon } = fitLooks[fit];
  const partly = eligible > 0 && eligible < group.nodeCount;
  const delay = fit === 'evicted-later' && seconds !== null && duration(seconds);
  const meaning = [
    t(`fits.${fit}`),
    delay,
    partly && t('onSomeNodes', { count: eligible, total: group.nodeCount }),
    running !== null && t('running', { count: running }),
  ]
    .filter(Boolean)
    .join(' · ');
  return (
    <span className={classes.mark} data-tone={tone} data-running={Boolean(running)} title={meaning}>
      <Icon size={13} aria-hidden />
      {running ? <b aria-hidden>{format.number(running)}</b> : null}
      <small aria-hidden>
        {[delay, partly && `${format.number(eligible)}/${format.number(group.nodeCount)}`]
          .filter(Boolean)
          .join(' · ')}
      </small>
      <VisuallyHidden>{meaning}</VisuallyHidden>
    </span>
  );
});
