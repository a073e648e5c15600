import type { Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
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

export function bySeverity(a: Seen | undefined, b: Seen | undefined): number {
  const rank = (seen: Seen | undefined): number => Object.keys(tones).indexOf(seen?.status ?? 'not-evicted');
  return rank(a) - rank(b);
}

export function SeenStatus({ seen }: { readonly seen: Seen | undefined }): ReactNode {
  const t = useTranslations('planPreview.aftermath');
  if (!seen || !isKeyOf(tones, seen.status)) return <Status tone="neutral">{t('unknown')}</Status>;
  return <Status tone={tones[seen.status]}>{t(`statuses.${seen.status}`, { pending: seen.pending })}</Status>;
}
