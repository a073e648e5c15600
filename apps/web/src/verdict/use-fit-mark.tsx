import { IconStopwatch } from '@tabler/icons-react';
import type { FitNow, MatrixCell, NodeGroup } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { isKeyOf } from '../kit/is-key-of';
import { Tag } from '../kit/status';
import { fitLooks, isFit, isRuledOut } from './fit';
import classes from './fit-mark.module.css';
import { en } from './messages.en';
import { useDuration } from './use-duration';

type Obstacles = FitNow['obstacles'];
/** `closedBy` is given where the cell allows a pod, but none can go there now. */
type MarkOf = (cell: MatrixCell, group: NodeGroup, closedBy?: Obstacles) => ReactNode;

/**
 * A cell at a glance: its shape, and the pods that run there now. A screen holds hundreds, so a mark is
 * one element, with no hooks of its own and its shape drawn in CSS.
 */
export function useFitMark(): MarkOf {
  const t = useTranslations('verdict');
  const format = useFormatter();
  const duration = useDuration();
  const sentence = useReason();
  const causeOf = ([commonest]: Obstacles): string =>
    commonest && isKeyOf(en.filters, commonest.filter) ? t(`filters.${commonest.filter}`) : t('notNow');
  return sharingEqualMarks((cell, { nodeCount: total, emptyPool }, closedBy) => {
    const { fit, running, eligibleNodeCount: eligible, evictedAfterSeconds: seconds } = cell;
    if (!isFit(fit)) return <Tag>{fit}</Tag>;
    const partly = eligible > 0 && eligible < total;
    const delay = fit === 'evicted-later' && seconds !== null && duration(seconds);
    const pool = closedBy || isRuledOut(fit) ? null : emptyPool;
    const growth = pool && (pool.canGrow ? 'couldTake' : 'cannotGrow');
    const meaning = dotted(
      closedBy ? t('notNow') : t(`fits.${fit}`),
      closedBy?.map(({ reason }) => sentence(reason)).join(' ') ?? false,
      delay,
      partly && !closedBy && t('onSomeNodes', { count: eligible, total }),
      growth ? t(`emptyPool.${growth}Hint`) : running !== null && t('running', { count: running }),
    );
    const share = partly && `${format.number(eligible)}/${format.number(total)}`;
    const aside = closedBy ? causeOf(closedBy) : dotted(delay, growth ? t(`emptyPool.${growth}`) : share);
    const shape = closedBy ? 'not-now' : growth && fit === 'fits' ? 'new-node' : fit;
    return (
      <span
        role="img"
        className={classes.mark}
        data-fit={shape}
        data-tone={closedBy ? 'warn' : growth === 'cannotGrow' ? 'neutral' : fitLooks[fit].tone}
        data-running={Boolean(running) || undefined}
        title={meaning}
      >
        {shape === 'evicted-later' && <IconStopwatch size={13} />}
        {running ? format.number(running) : null}
        {aside && <small>{aside}</small>}
      </span>
    );
  });
}

function sharingEqualMarks(markOf: MarkOf): MarkOf {
  const made = new Map<string, ReactNode>();
  return (cell, group, closedBy) => {
    if (closedBy) return markOf(cell, group, closedBy);
    const { fit, running, eligibleNodeCount, evictedAfterSeconds } = cell;
    const key = [
      fit,
      running,
      eligibleNodeCount,
      evictedAfterSeconds,
      group.nodeCount,
      group.emptyPool?.canGrow,
    ].join();
    if (!made.has(key)) made.set(key, markOf(cell, group));
    return made.get(key);
  };
}

const dotted = (...parts: readonly (string | false)[]): string => parts.filter(Boolean).join(' · ');
