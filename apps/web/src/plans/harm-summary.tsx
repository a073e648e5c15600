import { Group } from '@mantine/core';
import { IconHelpCircle } from '@tabler/icons-react';
import type { ImpactSummary } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Status } from '../kit/status';

/** The counts of a preview in one line. */
export function HarmSummary({ impact: { counts, complete } }: { readonly impact: ImpactSummary }): ReactNode {
  const t = useTranslations('plans.harm');
  const harms = (['evictions', 'budgets', 'stranded'] as const).filter((harm) => counts[harm] > 0);
  return (
    <Group gap="2px 12px">
      {harms.map((harm) => (
        <Status key={harm} tone="bad">
          {t(harm, { count: counts[harm] })}
        </Status>
      ))}
      {!complete && (
        <Status tone="warn" icon={IconHelpCircle}>
          {t('unknown')}
        </Status>
      )}
      {complete && harms.length === 0 && <Status tone="good">{t('none')}</Status>}
    </Group>
  );
}
