import type { NotificationEvent } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { en } from './messages.en';

/** A message key cannot hold a dot. */
const keys: Record<NotificationEvent, keyof typeof en.eventNames> = {
  'change.outside': 'outside',
  'pod.evicted': 'evicted',
  'plan.awaiting_approval': 'awaiting',
  'plan.failed': 'failed',
  'node.emptied': 'emptied',
  'finding.new': 'finding',
  'cluster.unreachable': 'unreachable',
};

export function useEventName(): (event: string) => string {
  const t = useTranslations('notifications');
  return (event) => t(`eventNames.${keys[event as NotificationEvent]}`);
}
