'use client';

import { Tabs } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useRole } from '../../api/use-session';
import { Page } from '../../kit/page';
import { ForbiddenState } from '../../kit/states';
import { links } from '../../navigation/links';
import { useUrlState } from '../../navigation/use-url-state';
import { ConnectForm } from './connect-form';
import { SnapshotForm } from './snapshot-form';

export function AddClusterPage(): ReactNode {
  const t = useTranslations('clusters');
  const kit = useTranslations('kit');
  const [{ from, name }, setView] = useUrlState({ from: 'kubeconfig', name: '' });
  return (
    <Page title={t('addCluster')} parents={[{ label: t('title'), href: links.clusters() }]}>
      {useRole('admin') ? (
        <Tabs
          value={from === 'snapshot' ? from : 'kubeconfig'}
          onChange={(tab) => setView({ from: tab ?? undefined }, { replace: true })}
        >
          <Tabs.List mb="md">
            <Tabs.Tab value="kubeconfig">{t('add.fromKubeconfig')}</Tabs.Tab>
            <Tabs.Tab value="snapshot">{t('add.fromSnapshot')}</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="kubeconfig">
            <ConnectForm />
          </Tabs.Panel>
          <Tabs.Panel value="snapshot">
            <SnapshotForm initialName={name} />
          </Tabs.Panel>
        </Tabs>
      ) : (
        <ForbiddenState>{kit('needs.admin')}</ForbiddenState>
      )}
    </Page>
  );
}
