import { Text } from '@mantine/core';
import { IconAlertOctagon } from '@tabler/icons-react';
import type { Impact, PlanStep } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Time } from '../../kit/time';
import classes from '../plans.module.css';
import { changesSomething } from './step-groups';

const worstFirst = ['pending', 'neverReturn', 'evictions', 'budgets', 'stranded'] as const;

interface HarmCountsProps {
  readonly impact: Impact;
  readonly steps?: readonly PlanStep[];
}

export function HarmCounts({ impact: { counts, complete, observedAt }, steps }: HarmCountsProps): ReactNode {
  const t = useTranslations('planPreview');
  const format = useFormatter();
  const changed = steps?.filter(changesSomething).length ?? 0;
  const figure = (count: number | null): string => {
    if (complete && count !== null) return format.number(count);
    return count ? t('atLeast', { count }) : t('unknown');
  };
  const toneOf = (count: number | null): string | undefined => {
    if (count) return 'bad';
    return complete && count !== null ? undefined : 'warn';
  };
  return (
    <div>
      <dl className={classes.counts}>
        {worstFirst.map((harm) => (
          <div key={harm} data-tone={toneOf(counts[harm])}>
            <dt>{t(`counts.${harm}`)}</dt>
            <dd>
              {toneOf(counts[harm]) === 'bad' && <IconAlertOctagon size={18} aria-hidden />}
              {figure(counts[harm])}
            </dd>
          </div>
        ))}
        {steps && (
          <div>
            <dt>{t('counts.targets')}</dt>
            <dd>
              {changed === steps.length
                ? format.number(changed)
                : t('ofTotal', { count: changed, total: steps.length })}
            </dd>
          </div>
        )}
      </dl>
      {observedAt !== null && (
        <Text size="xs" c="dimmed" mt={6}>
          {t.rich('observed', { time: () => <Time at={observedAt} /> })}
        </Text>
      )}
    </div>
  );
}
