import { Group, Stack, Text } from '@mantine/core';
import { IconBrandSlack, IconWebhook } from '@tabler/icons-react';
import { notificationEvents, type NotificationChannel } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { DataTable, type Column } from '../kit/data-table';
import { Tag } from '../kit/status';
import { ChannelActions, type ChannelHandlers } from './channel-actions';
import { ChannelStatus, Remark } from './statuses';
import { useEventName } from './use-event-name';

export function ChannelTable({
  channels,
  ...handlers
}: ChannelHandlers & { readonly channels: readonly NotificationChannel[] }): ReactNode {
  const t = useTranslations('notifications');
  const eventName = useEventName();
  const columns: Column<NotificationChannel>[] = [
    {
      id: 'name',
      header: t('channel'),
      width: '20%',
      cell: ({ name, kind }) => {
        const Icon = kind === 'slack' ? IconBrandSlack : IconWebhook;
        return (
          <Group gap="xs" wrap="nowrap">
            <Icon size={18} stroke={1.5} style={{ flex: 'none' }} aria-hidden />
            <div>
              <Text fw={500} miw={64} style={{ overflowWrap: 'anywhere' }}>
                {name}
              </Text>
              <Remark>{t(kind === 'slack' ? 'kinds.slack' : 'kinds.webhook')}</Remark>
            </div>
          </Group>
        );
      },
    },
    {
      id: 'events',
      header: t('events'),
      secondary: true,
      width: '20%',
      cell: ({ events }) =>
        notificationEvents.every((event) => events.includes(event))
          ? t('allEvents')
          : events.map(eventName).join(' · '),
    },
    {
      id: 'filters',
      header: t('filters'),
      secondary: true,
      cell: ({ clusters, keys }) => (
        <Stack gap={4} maw={240}>
          <Patterns label={t('clusters')} patterns={clusters} />
          <Patterns label={t('keys')} patterns={keys} />
          {clusters.length + keys.length === 0 && <Text c="dimmed">{t('noFilters')}</Text>}
        </Stack>
      ),
    },
    {
      id: 'status',
      header: t('status'),
      width: '26%',
      cell: (channel) => <ChannelStatus channel={channel} />,
    },
    {
      id: 'actions',
      header: t('actions'),
      unlabelled: true,
      width: 150,
      cell: (channel) => <ChannelActions channel={channel} {...handlers} />,
    },
  ];
  return <DataTable label={t('channels')} columns={columns} rows={channels} rowKey={({ id }) => id} />;
}

function Patterns({
  label,
  patterns,
}: {
  readonly label: string;
  readonly patterns: readonly string[];
}): ReactNode {
  if (patterns.length === 0) return null;
  return (
    <Group gap={4}>
      <Remark>{label}</Remark>
      {patterns.map((pattern, index) => (
        <Tag key={index}>{pattern}</Tag>
      ))}
    </Group>
  );
}
