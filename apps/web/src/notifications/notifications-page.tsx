'use client';

import { IconBell, IconPlus } from '@tabler/icons-react';
import { listNotificationChannels } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { ActionButton } from '../kit/action-button';
import { Dialog } from '../kit/dialog';
import { Page } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { SecretDialog } from '../kit/secret-dialog';
import { EmptyState } from '../kit/states';
import { useUrlState } from '../navigation/use-url-state';
import { ChannelForm } from './channel-form';
import { ChannelTable } from './channel-table';
import { DeliveryLog } from './delivery-log';

export function NotificationsPage(): ReactNode {
  const t = useTranslations('notifications');
  const channels = usePages(listNotificationChannels, {}, { topics: ['notifications'], all: true });
  const [{ edit }, setView] = useUrlState({ edit: '' });
  const [secret, setSecret] = useState<string | null>(null);
  const edited = channels.items.find(({ id }) => id === edit);
  const closeForm = (): void => setView({ edit: '' });
  const add = (
    <ActionButton needs="admin" leftSection={<IconPlus size={14} />} onClick={() => setView({ edit: 'new' })}>
      {t('add')}
    </ActionButton>
  );
  return (
    <Page title={t('title')} description={t('description')} actions={channels.items.length > 0 && add}>
      <QueryBoundary
        query={channels}
        empty={
          <EmptyState icon={IconBell} title={t('noChannels')} action={add}>
            {t('noChannelsHint')}
          </EmptyState>
        }
      >
        {({ items }) => (
          <>
            <ChannelTable channels={items} onEdit={(id) => setView({ edit: id })} onSecret={setSecret} />
            <DeliveryLog channels={items} />
          </>
        )}
      </QueryBoundary>
      <Dialog
        size="lg"
        opened={edit === 'new' || edited !== undefined}
        title={edited ? t('editTitle', { name: edited.name }) : t('add')}
        closeOnClickOutside={false}
        onClose={closeForm}
      >
        <ChannelForm key={edit} channel={edited} onSecret={setSecret} onClose={closeForm} />
      </Dialog>
      {secret !== null && (
        <SecretDialog
          title={t('secret')}
          label={t('secret')}
          advice={t('secretHint')}
          secret={secret}
          onClose={() => setSecret(null)}
        />
      )}
    </Page>
  );
}
