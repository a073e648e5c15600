import { Stack, Text } from '@mantine/core';
import type { RollingRun } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Notice } from '../../kit/notice';
import { Panel } from '../../kit/page';
import { Consequences } from '../preview/impact-sections';

interface DownNowProps {
  readonly run: RollingRun;
  /** Why the list may be out of date. */
  readonly unknown: string | null;
}

/** Always there, so that the buttons beside it stay where they are. */
export function DownNow({ run: { down, hiddenDown }, unknown }: DownNowProps): ReactNode {
  const t = useTranslations('planRun.down');
  const hasNotes = unknown !== null || hiddenDown > 0;
  return (
    <Panel title={t('title')} flush>
      {hasNotes && (
        <Stack gap="xs" p="sm">
          {unknown !== null && (
            <Notice tone="warn" title={t('unknownTitle')}>
              {unknown}
            </Notice>
          )}
          {hiddenDown > 0 && <Notice tone="warn">{t('hidden', { count: hiddenDown })}</Notice>}
        </Stack>
      )}
      {down.length === 0 && !hasNotes && (
        <Text c="dimmed" px={14} py={9}>
          {t('none')}
        </Text>
      )}
      <Consequences
        items={down
          .toSorted((a, b) => Number(a.predicted) - Number(b.predicted))
          .map(({ predicted, ...workload }) => ({
            ...workload,
            tone: predicted ? 'warn' : 'bad',
            text: t(predicted ? 'predicted' : 'notPredicted'),
          }))}
      />
    </Panel>
  );
}
