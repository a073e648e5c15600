import { Group } from '@mantine/core';
import { IconHelpCircle } from '@tabler/icons-react';
import type { ImpactSummary } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Status } from '../kit/status';

/** The counts of a preview in one line. */
export function HarmSummary({ impact }: { readonly impact: ImpactSummary }): ReactNode {
  const t = useTranslations('plans.harm');
  const { counts, complete, drainStuck } = impact;
  const harms = (['outages', 'pending', 'evictions', 'budgets', 'stranded'] as const).filter(
    (harm) => counts[harm],
  );
  return (
    <Group gap="2px 12px">
      {drainStuck && <Status tone="bad">{t('stuck')}</Status>}
      {harms.map((harm) => (
        <Status key={harm} tone="bad">
          {t(harm, { count: counts[harm] ?? 0 })}
        </Status>
      ))}
      {counts.pending === null && (
        <Status tone="warn" icon={IconHelpCircle}>
          {t('notSimulated')}
        </Status>
      )}
      {!complete && (
        <Status tone="warn" icon={IconHelpCircle}>
          {t('unknown')}
        </Status>
      )}
      {complete && harms.length === 0 && <Status tone="good">{t('none')}</Status>}
    </Group>
  );
}
