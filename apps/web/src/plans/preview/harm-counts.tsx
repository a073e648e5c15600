import { Text } from '@mantine/core';
import { IconAlertOctagon } from '@tabler/icons-react';
import { knowsDeletions, type Impact, type PlanStep } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Time } from '../../kit/time';
import classes from '../plans.module.css';
import { changesSomething } from './step-groups';

const worstFirst = ['pending', 'neverReturn', 'evictions', 'budgets', 'stranded'] as const;
type Harm = (typeof worstFirst)[number];

interface HarmCountsProps {
  readonly impact: Impact;
  readonly steps?: readonly PlanStep[];
}

export function HarmCounts({ impact, steps }: HarmCountsProps): ReactNode {
  const t = useTranslations('planPreview');
  const format = useFormatter();
  const changed = steps?.filter(changesSomething).length ?? 0;
  const { counts, complete, observedAt, pending } = impact;
  const isKnown = (harm: Harm): boolean =>
    counts[harm] !== null && (harm === 'pending' || harm === 'stranded' ? complete : knowsDeletions(impact));
  const figure = (harm: Harm): string => {
    const count = counts[harm] ?? 0;
    if (harm === 'pending' && pending.some(({ certain }) => !certain)) return t('about', { count });
    if (isKnown(harm)) return format.number(count);
    return count > 0 ? t('atLeast', { count }) : t('unknown');
  };
  const toneOf = (harm: Harm): string | undefined => {
    if (counts[harm]) return 'bad';
    return isKnown(harm) ? undefined : 'warn';
  };
  return (
    <div>
      <dl className={classes.counts}>
        {worstFirst.map((harm) => (
          <div key={harm} data-tone={toneOf(harm)}>
            <dt>{t(`counts.${harm}`)}</dt>
            <dd>
              {toneOf(harm) === 'bad' && <IconAlertOctagon size={18} aria-hidden />}
              {figure(harm)}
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
