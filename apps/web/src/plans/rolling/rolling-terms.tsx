import { Text } from '@mantine/core';
import { weekdays, type Rolling } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useDuration } from '../../verdict/use-duration';
import { useWeekday } from './use-weekday';

/** The pace that was asked for, in words. */
export function RollingTerms({ rolling }: { readonly rolling: Rolling }): ReactNode {
  const t = useTranslations('planRun.terms');
  const format = useFormatter();
  const duration = useDuration();
  const weekday = useWeekday();
  const { batch, until, holdSeconds, window, allowNodesDown } = rolling;
  const terms = [
    t('batch', { batch }),
    t('hold', { until: until ?? (holdSeconds ? 'time' : 'none'), duration: duration(holdSeconds ?? 0) }),
    window &&
      t('window', {
        ...window,
        days:
          window.days.length === weekdays.length
            ? t('everyDay')
            : format.list(window.days.map(weekday), { style: 'narrow' }),
      }),
    allowNodesDown && t('allowNodesDown'),
  ];
  return <Text c="dimmed">{terms.filter(Boolean).join(' · ')}</Text>;
}
