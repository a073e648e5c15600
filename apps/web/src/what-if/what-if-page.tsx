'use client';

import { Button, Select } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconHistory, IconPlugConnectedX } from '@tabler/icons-react';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { firstWithData, useClusters } from '../api/use-clusters';
import { ActionButton } from '../kit/action-button';
import { ClusterNotice } from '../kit/cluster-notice';
import { Page } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { EmptyState } from '../kit/states';
import { useNavigate } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { useUrlState } from '../navigation/use-url-state';
import { ChoiceDialog } from './choice-dialog';
import { LossImpact } from './loss-impact';
import { LossTable } from './loss-table';
import { isEmpty, useChoice, type Choice } from './use-choice';

const mostNamesInTitle = 2;

export function WhatIfPage(): ReactNode {
  const t = useTranslations('whatIf');
  const scope = useScope();
  const clusters = useClusters();
  const [view] = useUrlState({ in: '' });
  const names = scope.clusters ?? clusters.items.map(({ name }) => name);
  const cluster = view.in || firstWithData(names, clusters.items);
  if (scope.at === undefined && cluster !== undefined)
    return <InCluster key={cluster} cluster={cluster} others={names} />;

  const add = (
    <ActionButton needs="admin" variant="default" href={links.addCluster()}>
      {t('addCluster')}
    </ActionButton>
  );
  return (
    <Page title={t('title')}>
      {scope.at === undefined ? (
        <QueryBoundary
          query={clusters}
          empty={<EmptyState icon={IconPlugConnectedX} title={t('noClusters')} action={add} />}
        >
          {() => null}
        </QueryBoundary>
      ) : (
        <EmptyState icon={IconHistory} title={t('past')}>
          {t('pastDetail')}
        </EmptyState>
      )}
    </Page>
  );
}

function InCluster({
  cluster,
  others,
}: {
  readonly cluster: string;
  readonly others: readonly string[];
}): ReactNode {
  const t = useTranslations('whatIf');
  const navigate = useNavigate();
  const choice = useChoice();
  const lost = useChoiceName(choice);
  const [choosing, { open, close }] = useDisclosure();
  const chosen = !isEmpty(choice);
  const table = links.whatIf({ in: cluster });
  const choose = (
    <Button variant={chosen ? 'default' : 'filled'} onClick={open}>
      {t(chosen ? 'change' : 'choose')}
    </Button>
  );
  const clusterSwitch = (
    <Select
      aria-label={t('cluster')}
      size="xs"
      w={220}
      data={[...new Set([...others, cluster])]}
      value={cluster}
      searchable={others.length > 8}
      allowDeselect={false}
      comboboxProps={{ keepMounted: false }}
      onChange={(name) => navigate(links.whatIf({ in: name }))}
    />
  );
  return (
    <Page
      title={chosen ? t('without', { lost }) : t('title')}
      parents={chosen ? [{ label: `${t('title')} · ${cluster}`, href: table }] : undefined}
      status={!chosen && clusterSwitch}
      description={t(chosen ? 'impactDescription' : 'tableDescription')}
      actions={choose}
    >
      <ClusterNotice clusters={[cluster]} />
      {chosen ? <LossImpact cluster={cluster} choice={choice} /> : <LossTable cluster={cluster} />}
      {choosing && <ChoiceDialog cluster={cluster} initial={choice} onClose={close} />}
    </Page>
  );
}

/** Such as "zone a and pool spot". */
function useChoiceName(choice: Choice): string {
  const t = useTranslations('whatIf');
  const format = useFormatter();
  const parts = (['zone', 'pool', 'node'] as const).flatMap((type) =>
    choice[type].length > mostNamesInTitle
      ? [t(`several.${type}`, { count: choice[type].length })]
      : choice[type].map((name) => t(`named.${type}`, { name })),
  );
  const { selector } = choice;
  return format.list([...parts, ...(selector.trim() === '' ? [] : [t('matching', { selector })])]);
}
