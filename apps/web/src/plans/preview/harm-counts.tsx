import { Text } from '@mantine/core';
import { IconAlertOctagon } from '@tabler/icons-react';
import type { PlanPreview } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Notice } from '../../kit/notice';
import { Time } from '../../kit/time';
import classes from '../plans.module.css';
import { changesSomething } from './step-groups';

const worstFirst = ['neverReturn', 'evictions', 'budgets', 'stranded'] as const;

export function HarmCounts({ preview: { impact, steps } }: { readonly preview: PlanPreview }): ReactNode {
  const t = useTranslations('planPreview');
  const format = useFormatter();
  const sentence = useReason();
  const { counts, complete, hidden, unknown, observedAt } = impact;
  const changed = steps.filter(changesSomething).length;
  const figure = (count: number): string => {
    if (complete) return format.number(count);
    return count === 0 ? t('unknown') : t('atLeast', { count });
  };
  return (
    <>
      <div>
        <dl className={classes.counts}>
          {worstFirst.map((harm) => (
            <div key={harm} data-tone={counts[harm] > 0 ? 'bad' : complete ? undefined : 'warn'}>
              <dt>{t(`counts.${harm}`)}</dt>
              <dd>
                {counts[harm] > 0 && <IconAlertOctagon size={18} aria-hidden />}
                {figure(counts[harm])}
              </dd>
            </div>
          ))}
          <div>
            <dt>{t('counts.targets')}</dt>
            <dd>
              {changed === steps.length
                ? format.number(changed)
                : t('ofTotal', { count: changed, total: steps.length })}
            </dd>
          </div>
        </dl>
        {observedAt !== null && (
          <Text size="xs" c="dimmed" mt={6}>
            {t.rich('observed', { time: () => <Time at={observedAt} /> })}
          </Text>
        )}
      </div>
      {!complete && (
        <Notice tone="warn" title={t('unknownTitle')}>
          {unknown.map(({ cluster, reason }, index) => (
            <div key={index}>
              {cluster} · {sentence(reason)}
            </div>
          ))}
        </Notice>
      )}
      {worstFirst.some((harm) => hidden[harm] > 0) && <Notice tone="warn">{t('hidden', hidden)}</Notice>}
    </>
  );
}
