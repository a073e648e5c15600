import { Group, Stack, Text } from '@mantine/core';
import {
  discardNotificationDelivery,
  listNotificationDeliveries,
  retryNotificationDelivery,
  type NotificationDelivery,
} from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useOperation } from '../api/use-operation';
import { useReason } from '../i18n/use-reason';
import { ActionButton } from '../kit/action-button';
import { CodeBlock } from '../kit/code-block';
import { Facts } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { EmptyState } from '../kit/states';
import { Time } from '../kit/time';
import { DeliveryStatus } from './statuses';

export function DeliveryDetails({ id }: { readonly id: string }): ReactNode {
  const t = useTranslations('notifications');
  const found = useOperation(listNotificationDeliveries, { id }, { topics: ['notifications'] });
  return (
    <QueryBoundary query={found} empty={<EmptyState title={t('deliveryGone')} />}>
      {({ items }) => items.map((delivery) => <Details key={id} delivery={delivery} />)}
    </QueryBoundary>
  );
}

function Details({ delivery }: { readonly delivery: NotificationDelivery }): ReactNode {
  const t = useTranslations('notifications');
  const sentence = useReason();
  const retry = useAction(retryNotificationDelivery);
  const discard = useAction(discardNotificationDelivery);
  const { id, channel, status, attempts, createdAt, lastAttemptAt, message } = delivery;
  const input = { params: { id } };
  return (
    <Stack>
      <Text fw={600}>{sentence(message.data.summary)}</Text>
      <Facts
        facts={[
          [t('status'), <DeliveryStatus key="status" delivery={delivery} />],
          [t('channel'), channel],
          [t('time'), <Time key="queued" at={createdAt} exact />],
          lastAttemptAt !== null && [t('lastAttempt'), <Time key="tried" at={lastAttemptAt} exact />],
          [t('attempts'), attempts],
          [t('id'), <code key="id">{id}</code>],
        ]}
      />
      <CodeBlock label={t('payload')} code={JSON.stringify(message, null, 2)} maxHeight={300} />
      {message.type !== 'channel.test' && (
        <Group justify="flex-end" gap="xs">
          {status === 'pending' && (
            <ActionButton
              needs="admin"
              variant="default"
              loading={discard.isPending}
              onClick={() => discard.mutate(input)}
            >
              {t('discard')}
            </ActionButton>
          )}
          <ActionButton needs="admin" loading={retry.isPending} onClick={() => retry.mutate(input)}>
            {t(status === 'pending' ? 'tryNow' : 'sendAgain')}
          </ActionButton>
        </Group>
      )}
    </Stack>
  );
}
