import { IconStopwatch } from '@tabler/icons-react';
import type { MatrixCell, NodeGroup } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Tag } from '../kit/status';
import { fitLooks, isFit } from './fit';
import classes from './fit-mark.module.css';
import { useDuration } from './use-duration';

type MarkOf = (cell: MatrixCell, group: NodeGroup) => ReactNode;

/**
 * A cell at a glance: its shape, and the pods that run there now. A screen holds hundreds, so a mark is
 * one element, with no hooks of its own and its shape drawn in CSS.
 */
export function useFitMark(): MarkOf {
  const t = useTranslations('verdict');
  const format = useFormatter();
  const duration = useDuration();
  return sharingEqualMarks((cell, { nodeCount: total }) => {
    const { fit, running, eligibleNodeCount: eligible, evictedAfterSeconds: seconds } = cell;
    if (!isFit(fit)) return <Tag>{fit}</Tag>;
    const partly = eligible > 0 && eligible < total;
    const delay = fit === 'evicted-later' && seconds !== null && duration(seconds);
    const meaning = dotted(
      t(`fits.${fit}`),
      delay,
      partly && t('onSomeNodes', { count: eligible, total }),
      running !== null && t('running', { count: running }),
    );
    const aside = dotted(delay, partly && `${format.number(eligible)}/${format.number(total)}`);
    return (
      <span
        role="img"
        className={classes.mark}
        data-fit={fit}
        data-tone={fitLooks[fit].tone}
        data-running={Boolean(running) || undefined}
        title={meaning}
      >
        {fit === 'evicted-later' && <IconStopwatch size={13} />}
        {running ? format.number(running) : null}
        {aside && <small>{aside}</small>}
      </span>
    );
  });
}

function sharingEqualMarks(markOf: MarkOf): MarkOf {
  const made = new Map<string, ReactNode>();
  return (cell, group) => {
    const { fit, running, eligibleNodeCount, evictedAfterSeconds } = cell;
    const key = [fit, running, eligibleNodeCount, evictedAfterSeconds, group.nodeCount].join();
    if (!made.has(key)) made.set(key, markOf(cell, group));
    return made.get(key);
  };
}

const dotted = (...parts: readonly (string | false)[]): string => parts.filter(Boolean).join(' · ');
