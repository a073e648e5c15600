import { Text } from '@mantine/core';
import { IconClock } from '@tabler/icons-react';
import type { Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Notice } from '../../kit/notice';
import { Time, useExactTime, useNow } from '../../kit/time';
import { Lead } from '../preview/impact-lead';
import { Banner } from '../rolling/banner';
import { failedToStart } from './start';

/** When a plan that has not begun is to start, or why it did not. */
export function StartNotice({ plan }: { readonly plan: Plan }): ReactNode {
  const t = useTranslations('planReview.start');
  const sentence = useReason();
  const exactly = useExactTime();
  const now = useNow();
  const { status, startAt, nextWaveAt, outcome, run } = plan;
  if (failedToStart(plan)) {
    return (
      <Banner tone="bad" text={t(outcome?.code === 'start_missed' ? 'missed' : 'refused')}>
        {outcome && <Text>{sentence(outcome)}</Text>}
        <Text>{t('again')}</Text>
      </Banner>
    );
  }
  if (status === 'scheduled' && nextWaveAt !== null) {
    return (
      <Lead tone="info" icon={IconClock} text={t('scheduled', { time: exactly(nextWaveAt) })}>
        <Text>
          {t.rich('checkedAgain', { time: () => <Time at={nextWaveAt} /> })}{' '}
          {run?.estimatedEnd && t('ends', { time: exactly(run.estimatedEnd) })}
        </Text>
      </Lead>
    );
  }
  if (startAt === null || (status !== 'planned' && status !== 'awaiting_approval')) return null;
  const passed = Date.parse(startAt) <= now;
  return (
    <Notice tone={passed ? 'bad' : 'info'}>
      {t(passed ? 'passed' : 'ahead', { time: exactly(startAt) })}
    </Notice>
  );
}
