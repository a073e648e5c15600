import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { NavigationBadge } from '../../kit/navigation-badge';
import { useInbox } from './use-inbox';

export function InboxBadge(): ReactNode {
  const t = useTranslations('plans');
  const count = useInbox().items.length;
  return <NavigationBadge count={count} label={t('inboxBadge', { count })} tone="warn" />;
}
