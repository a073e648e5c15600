import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { NavigationBadge } from '../kit/navigation-badge';
import { usePressingFindings } from './use-findings';

export function FindingsBadge(): ReactNode {
  const t = useTranslations('findings');
  const pressing = usePressingFindings();
  const count = pressing.reduce((sum, { open }) => sum + open, 0);
  const tone = pressing.some(({ severity }) => severity === 'error') ? 'bad' : 'warn';
  return <NavigationBadge count={count} tone={tone} label={t('badge', { count })} />;
}
