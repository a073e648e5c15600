import { Text } from '@mantine/core';
import { isClosed, type Blocker, type NodeGroup, type Verdict } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { TaintChip } from '../kit/chips';
import { fitLooks } from './fit';
import { EmptyPoolLine, FitNowLines } from './fit-now';
import { Line, Lines } from './line';
import { MatchLine } from './tolerations';
import { useDuration } from './use-duration';

const features = ['pod-affinity', 'topology-spread', 'volumes', 'host-ports', 'device-claims'] as const;

function useUnmodelled(): (unmodelled: readonly string[]) => string {
  const t = useTranslations('verdict');
  const nameOf = (feature: string): string => {
    const known = features.find((one) => one === feature);
    return known ? t(`features.${known}`) : feature;
  };
  return (unmodelled) => t('unmodelled', { features: unmodelled.map(nameOf).join(', ') });
}

function BlockerLine({ blocker }: { readonly blocker: Blocker }): ReactNode {
  const t = useTranslations('verdict');
  const sentence = useReason();
  const { type, taint, reason, nearMiss } = blocker;
  const fit = type === 'taint' || type === 'cordon' ? 'blocked' : 'not-selected';
  if (!taint) return <Line {...fitLooks[fit]}>{sentence(reason)}</Line>;
  return (
    <Line {...fitLooks[fit]}>
      <TaintChip taint={taint} wrap linked />
      <Text size="xs" c="dimmed">
        {reason.code === 'blocked_by_taint' ? t('noMatch') : sentence(reason)}{' '}
        {nearMiss && sentence(nearMiss)}
      </Text>
    </Line>
  );
}

interface VerdictLinesProps {
  readonly verdict: Verdict;
  readonly group: NodeGroup;
}

/** Everything that a verdict says, worst first. */
export function VerdictLines({ verdict, group: { emptyPool } }: VerdictLinesProps): ReactNode {
  const t = useTranslations('verdict');
  const sentence = useReason();
  const duration = useDuration();
  const unjudged = useUnmodelled();
  const { fit, blockers, matches, discouragedBy, evictedAfterSeconds: seconds, notes, now } = verdict;
  const leftOut = now ? [] : verdict.unmodelled;
  return (
    <Lines>
      {blockers.map((blocker, index) => (
        <BlockerLine key={index} blocker={blocker} />
      ))}
      {now && <FitNowLines now={now} />}
      {emptyPool && <EmptyPoolLine pool={emptyPool} allowed={verdict.schedulable && !isClosed(now)} />}
      {seconds !== null && fit !== 'not-selected' && (
        <Line {...fitLooks['evicted-later']}>
          {seconds === 0 ? t('evictedAtOnce') : t('evictedAfter', { delay: duration(seconds) })}
        </Line>
      )}
      {verdict.schedulable &&
        discouragedBy.map((taint, index) => (
          <Line key={index} {...fitLooks.discouraged}>
            <TaintChip taint={taint} wrap linked />
            <Text size="xs" c="dimmed">
              {t('fitHints.discouraged')}
            </Text>
          </Line>
        ))}
      {matches.map((match, index) => (
        <MatchLine key={index} match={match} />
      ))}
      {fit === 'fits' && matches.length === 0 && !now && !emptyPool && (
        <Line tone="good">{t('nothingInTheWay')}</Line>
      )}
      {[...notes.map(sentence), ...(leftOut.length > 0 ? [unjudged(leftOut)] : [])].map((note) => (
        <Line key={note} tone="info">
          {note}
        </Line>
      ))}
    </Lines>
  );
}
