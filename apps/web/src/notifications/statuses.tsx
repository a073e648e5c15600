import { Text } from '@mantine/core';
import { IconBellOff, IconClock, IconTrash } from '@tabler/icons-react';
import type { NotificationChannel, NotificationDelivery } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { Status } from '../kit/status';
import { useRelativeTime } from '../kit/time';

const channelLooks = {
  unused: { tone: 'neutral' },
  working: { tone: 'good' },
  retrying: { tone: 'warn' },
  failing: { tone: 'bad' },
  suspended: { tone: 'bad' },
  off: { tone: 'neutral', icon: IconBellOff },
} as const;

const deliveryLooks = {
  pending: { tone: 'info', icon: IconClock },
  delivered: { tone: 'good' },
  failed: { tone: 'bad' },
  discarded: { tone: 'neutral', icon: IconTrash },
} as const;

export function ChannelStatus({ channel }: { readonly channel: NotificationChannel }): ReactNode {
  const t = useTranslations('notifications');
  const sentence = useReason();
  const relative = useRelativeTime();
  const { error, pending, nextAttemptAt, lastDeliveredAt } = channel;
  const status = channel.status as keyof typeof channelLooks;
  const remarks = [
    error
      ? sentence(error)
      : lastDeliveredAt && pending === 0 && t('lastDelivered', { when: relative(lastDeliveredAt) }),
    pending > 0 && t('waiting', { count: pending }),
    nextAttemptAt && t('nextAttempt', { when: relative(nextAttemptAt) }),
    status === 'suspended' && t('suspendedHint'),
  ];
  return (
    <>
      <Status {...channelLooks[status]}>{t(`channelStatus.${status}`)}</Status>
      <Remark>{remarks.filter(Boolean).join(' ')}</Remark>
    </>
  );
}

export function DeliveryStatus({ delivery }: { readonly delivery: NotificationDelivery }): ReactNode {
  const t = useTranslations('notifications');
  const sentence = useReason();
  const status = delivery.status as keyof typeof deliveryLooks;
  return (
    <>
      <Status {...deliveryLooks[status]}>{t(`deliveryStatus.${status}`)}</Status>
      {delivery.error && <Remark>{sentence(delivery.error)}</Remark>}
    </>
  );
}

export function Remark({ children }: { readonly children: ReactNode }): ReactNode {
  return (
    <Text size="xs" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
      {children}
    </Text>
  );
}
