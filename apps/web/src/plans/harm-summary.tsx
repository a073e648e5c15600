import { Text } from '@mantine/core';
import { headlineOf, type ImpactSummary } from '@taintdeck/contract';
import { reason } from '@taintdeck/scheduling';
import { useLocale } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { toneIcons } from '../kit/status';
import classes from './preview/impact.module.css';

/** The lead of a plan's page in small type, for a list, a dialog or the foot of a form. */
export function HarmSummary({ impact }: { readonly impact: ImpactSummary }): ReactNode {
  const { tone, text, more } = headlineOf(impact, useLocale());
  const sentence = useReason();
  const isIdle = tone === 'good' && impact.counts.evictions === 0 && more === '';
  const Icon = toneIcons[tone];
  return (
    <div className={classes.gist} data-tone={tone}>
      <Icon size={14} aria-hidden />
      <div>
        {isIdle ? sentence(reason('lead_no_harm')) : text}{' '}
        <Text span inherit c="dimmed">
          {more}
        </Text>
      </div>
    </div>
  );
}
