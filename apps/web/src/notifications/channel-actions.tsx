import { ActionIcon, Group, Menu, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { IconDots } from '@tabler/icons-react';
import {
  deleteNotificationChannel,
  rotateNotificationSecret,
  testNotificationChannel,
  updateNotificationChannel,
  type NotificationChannel,
} from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useReason } from '../i18n/use-reason';
import { ActionButton, useRefusal } from '../kit/action-button';
import { ConfirmDialog } from '../kit/dialog';

export interface ChannelHandlers {
  readonly onEdit: (id: string) => void;
  readonly onSecret: (secret: string) => void;
}

export function ChannelActions({
  channel: { id, name, kind, enabled, pending },
  onEdit,
  onSecret,
}: ChannelHandlers & { readonly channel: NotificationChannel }): ReactNode {
  const t = useTranslations('notifications');
  const closeButtonProps = { 'aria-label': useTranslations('kit')('close') };
  const sentence = useReason();
  const refusal = useRefusal('admin');
  const [asking, setAsking] = useState<'rotate' | 'delete' | null>(null);
  const close = (): void => setAsking(null);
  const params = { id };
  const test = useAction(testNotificationChannel, {
    onSuccess: ({ error }) => {
      const result = error
        ? { color: 'red', title: t('testFailed', { name }), message: sentence(error), autoClose: 12_000 }
        : { color: 'green', message: t('testArrived', { name }) };
      notifications.show({ ...result, closeButtonProps });
    },
  });
  const update = useAction(updateNotificationChannel);
  const remove = useAction(deleteNotificationChannel, { inlineError: true, onSuccess: close });
  const rotate = useAction(rotateNotificationSecret, {
    inlineError: true,
    onSuccess: ({ secret }) => {
      close();
      if (secret !== null) onSecret(secret);
    },
  });
  const disabled = refusal !== null;
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap">
      <ActionButton
        needs="admin"
        variant="default"
        size="compact-sm"
        loading={test.isPending}
        onClick={() => test.mutate({ params })}
      >
        {t('test')}
      </ActionButton>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant="default" size={26} aria-label={t('actionsFor', { name })}>
            <IconDots size={14} aria-hidden />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {refusal && <Menu.Label>{refusal}</Menu.Label>}
          <Menu.Item disabled={disabled} onClick={() => onEdit(id)}>
            {t('edit')}
          </Menu.Item>
          <Menu.Item
            disabled={disabled}
            onClick={() => update.mutate({ params, body: { enabled: !enabled } })}
          >
            {t(enabled ? 'switchOff' : 'switchOn')}
          </Menu.Item>
          {kind === 'webhook' && (
            <Menu.Item disabled={disabled} onClick={() => setAsking('rotate')}>
              {t('rotate')}
            </Menu.Item>
          )}
          <Menu.Item disabled={disabled} color="red" onClick={() => setAsking('delete')}>
            {t('delete')}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <ConfirmDialog
        opened={asking === 'rotate'}
        title={t('rotate')}
        confirmLabel={t('rotate')}
        action={rotate}
        onConfirm={() => rotate.mutate({ params })}
        onClose={close}
      >
        <Text>{t('rotateHint')}</Text>
      </ConfirmDialog>
      <ConfirmDialog
        danger
        opened={asking === 'delete'}
        title={t('deleteTitle', { name })}
        confirmLabel={t('delete')}
        action={remove}
        onConfirm={() => remove.mutate({ params })}
        onClose={close}
      >
        <Text>{t('deleteHint', { count: pending })}</Text>
      </ConfirmDialog>
    </Group>
  );
}
