import { Anchor, Group, NativeSelect, Stack, Text, Title } from '@mantine/core';
import {
  deliveryStatuses,
  listNotificationDeliveries,
  type NotificationChannel,
  type NotificationDelivery,
} from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { useReason } from '../i18n/use-reason';
import { DataTable, type Column } from '../kit/data-table';
import { Dialog } from '../kit/dialog';
import { QueryBoundary } from '../kit/query-boundary';
import { EmptyState } from '../kit/states';
import { Time } from '../kit/time';
import { useUrlState } from '../navigation/use-url-state';
import { DeliveryDetails } from './delivery-details';
import { DeliveryStatus } from './statuses';

export function DeliveryLog({ channels }: { readonly channels: readonly NotificationChannel[] }): ReactNode {
  const t = useTranslations('notifications');
  const sentence = useReason();
  const [view, setView] = useUrlState({ channel: '', status: '', message: '' });
  const channelId = channels.find(({ id }) => id === view.channel)?.id;
  const status = deliveryStatuses.find((one) => one === view.status);
  const log = usePages(
    listNotificationDeliveries,
    { channelId, status, limit: 25 },
    { topics: ['notifications'], keepPrevious: true },
  );
  const columns: Column<NotificationDelivery>[] = [
    {
      id: 'message',
      header: t('message'),
      cell: ({ id, message: { data } }) => (
        <>
          <Anchor component="button" inherit ta="left" onClick={() => setView({ message: id })}>
            {sentence(data.summary)}
          </Anchor>
          <Text size="xs" c="dimmed" lineClamp={1} style={{ overflowWrap: 'anywhere' }}>
            {data.groups.map(({ cluster, title }) => `${cluster} · ${sentence(title)}`).join('; ')}
          </Text>
        </>
      ),
    },
    { id: 'channel', header: t('channel'), width: '14%', secondary: true, cell: ({ channel }) => channel },
    {
      id: 'status',
      header: t('status'),
      width: '26%',
      cell: (delivery) => <DeliveryStatus delivery={delivery} />,
    },
    {
      id: 'attempts',
      header: t('attempts'),
      align: 'right',
      width: 84,
      secondary: true,
      cell: ({ attempts }) => attempts,
    },
    {
      id: 'time',
      header: t('time'),
      align: 'right',
      width: 120,
      cell: ({ createdAt }) => <Time at={createdAt} />,
    },
  ];
  return (
    <Stack gap="xs" mt="sm">
      <Group justify="space-between" align="flex-end" gap="xs">
        <Title order={2}>{t('log')}</Title>
        <Group gap="xs">
          <NativeSelect
            aria-label={t('channel')}
            w={170}
            value={channelId ?? ''}
            data={[
              { value: '', label: t('allChannels') },
              ...channels.map(({ id, name }) => ({ value: id, label: name })),
            ]}
            onChange={(event) => setView({ channel: event.currentTarget.value })}
          />
          <NativeSelect
            aria-label={t('status')}
            w={140}
            value={status ?? ''}
            data={[
              { value: '', label: t('anyStatus') },
              ...deliveryStatuses.map((value) => ({ value, label: t(`deliveryStatus.${value}`) })),
            ]}
            onChange={(event) => setView({ status: event.currentTarget.value })}
          />
        </Group>
      </Group>
      <QueryBoundary
        query={log}
        empty={<EmptyState title={t('noDeliveries')}>{t('noDeliveriesHint')}</EmptyState>}
        onClearFilters={(channelId ?? status) !== undefined && (() => setView({ channel: '', status: '' }))}
      >
        {({ items }) => (
          <DataTable label={t('log')} columns={columns} rows={items} rowKey={({ id }) => id} pages={log} />
        )}
      </QueryBoundary>
      <Dialog
        size="lg"
        title={t('message')}
        opened={view.message !== ''}
        onClose={() => setView({ message: '' })}
      >
        {view.message !== '' && <DeliveryDetails id={view.message} />}
      </Dialog>
    </Stack>
  );
}
