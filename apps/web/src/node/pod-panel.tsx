import { Stack, Text, Title } from '@mantine/core';
import type { PodOnNode, SourcedToleration } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { TaintChip } from '../kit/chips';
import { fitLooks } from '../verdict/fit';
import { Line, Lines } from '../verdict/line';
import { MatchLine } from '../verdict/tolerations';
import { useDuration } from '../verdict/use-duration';
import { PodFate } from './pod-fate';

export function sourceOf({
  toleration,
  origin,
  index,
}: PodOnNode['cells'][number]): SourcedToleration | null {
  return toleration && origin !== null && index !== null ? { toleration, origin, index } : null;
}

/** One pod against every taint of its node, with nothing cut short. */
export function PodPanel({ pod }: { readonly pod: PodOnNode }): ReactNode {
  const t = useTranslations('node');
  const words = useTranslations('verdict');
  const sentence = useReason();
  const duration = useDuration();
  return (
    <div>
      <Title order={2}>{pod.name}</Title>
      <Stack gap="xs" mt={6}>
        <PodFate pod={pod} />
        {pod.evictedAfterSeconds ? (
          <Text c="dimmed">{t('fates.estimateHint', { delay: duration(pod.evictedAfterSeconds) })}</Text>
        ) : null}
        <Lines>
          {pod.cells.map((cell, index) => {
            const { taint, nearMiss } = cell;
            const source = sourceOf(cell);
            if (source) return <MatchLine key={index} match={{ taint, ...source }} />;
            return (
              <Line
                key={index}
                {...fitLooks[taint.effect === 'PreferNoSchedule' ? 'discouraged' : 'blocked']}
              >
                <TaintChip taint={taint} wrap linked />
                <Text size="xs" c="dimmed">
                  {words('noMatch')} {nearMiss && sentence(nearMiss)}{' '}
                  {taint.effect === 'NoSchedule' && t('fates.barredHint')}
                </Text>
              </Line>
            );
          })}
          {pod.notes.map((note) => (
            <Line key={sentence(note)} tone="info">
              {sentence(note)}
            </Line>
          ))}
        </Lines>
      </Stack>
    </div>
  );
}
