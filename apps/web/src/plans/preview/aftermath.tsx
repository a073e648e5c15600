import { Text } from '@mantine/core';
import type { Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { isKeyOf } from '../../kit/is-key-of';
import { Status, type Tone } from '../../kit/status';

export type Seen = Plan['aftermath'][number]['workloads'][number];

/** Worst first. */
const tones = {
  pending: 'bad',
  missing: 'bad',
  terminating: 'warn',
  starting: 'info',
  'not-evicted': 'neutral',
  idle: 'neutral',
  ready: 'good',
} as const;

export function toneOfAll(workloads: readonly Seen[]): Tone {
  const worst = Object.entries(tones).find(([status]) => workloads.some((one) => one.status === status));
  return worst?.[1] ?? 'neutral';
}

/** What became of one workload. */
export function Aftermath({ seen }: { readonly seen: Seen | undefined }): ReactNode {
  const t = useTranslations('planPreview.aftermath');
  const sentence = useReason();
  if (!seen || !isKeyOf(tones, seen.status)) return <Status tone="neutral">{t('unknown')}</Status>;
  const { status, ready, pending, why } = seen;
  return (
    <div>
      <Status tone={tones[status]}>{t(`statuses.${status}`, { pending })}</Status>{' '}
      <Text component="span" c="dimmed" ml={4}>
        {t('ready', { ready })}
      </Text>
      {why && <Text c="dimmed">{sentence(why)}</Text>}
    </div>
  );
}
