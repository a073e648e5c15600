'use client';

import { Stack, Tabs } from '@mantine/core';
import { IconBellOff, IconCircleCheck, IconHourglass } from '@tabler/icons-react';
import { listFindings } from '@taintdeck/contract';
import { severities } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useClusters } from '../api/use-clusters';
import { usePages } from '../api/use-operation';
import { ActionButton } from '../kit/action-button';
import { ClusterNotice } from '../kit/cluster-notice';
import { LoadMore } from '../kit/data-table';
import { Page } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { EmptyState } from '../kit/states';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { useUrlState } from '../navigation/use-url-state';
import { FindingFilters, noFilters } from './finding-filters';
import { FindingHistory } from './finding-history';
import { FindingList } from './finding-list';
import classes from './findings.module.css';
import { RuleCounts } from './rule-counts';
import { liveFindings, usePressingFindings } from './use-findings';

export function FindingsPage(): ReactNode {
  const t = useTranslations('findings');
  const [{ tab }, setView] = useUrlState({ tab: 'now' });
  const checkButton = (
    <ActionButton needs="read" variant="default" href={links.check()}>
      {useTranslations('check')('title')}
    </ActionButton>
  );
  return (
    <Page title={t('title')} description={<Summary />} actions={checkButton}>
      <Tabs
        value={tab === 'history' ? tab : 'now'}
        onChange={(next) => setView({ tab: next ?? 'now' })}
        keepMounted={false}
      >
        <Tabs.List mb="md">
          <Tabs.Tab value="now">{t('now')}</Tabs.Tab>
          <Tabs.Tab value="history">{t('history.title')}</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="now">
          <PresentFindings />
        </Tabs.Panel>
        <Tabs.Panel value="history">
          <FindingHistory />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

function Summary(): ReactNode {
  const t = useTranslations('findings');
  const pressing = usePressingFindings();
  const [errors = 0, warnings = 0] = ['error', 'warning'].map((wanted) =>
    pressing.reduce((sum, { severity, open }) => sum + (severity === wanted ? open : 0), 0),
  );
  return pressing.length === 0 ? t('description') : t('summary', { errors, warnings });
}

function PresentFindings(): ReactNode {
  const t = useTranslations('findings');
  const { clusters } = useScope();
  const [view, setView] = useUrlState({ ...noFilters, muted: false });
  const { muted, severity, rule, poolRule, search } = view;
  const pages = usePages(
    listFindings,
    {
      clusters,
      show: muted ? 'muted' : 'open',
      severity: severities.filter((each) => each === severity),
      rule: [rule],
      poolRule,
      search,
      limit: 50,
    },
    { ...liveFindings, keepPrevious: true },
  );
  const isFiltered = [severity, rule, poolRule, search].some(Boolean);
  const fleet = useClusters().items;
  const isKnown = (clusters ?? fleet).length > (pages.data?.missing.length ?? 0);
  const nothing = isKnown ? (
    <EmptyState icon={IconCircleCheck} title={t('none')}>
      {t('noneHint')}
    </EmptyState>
  ) : (
    <EmptyState icon={IconHourglass} title={t('noneKnown')}>
      {t('noneKnownHint')}
    </EmptyState>
  );
  return (
    <Stack gap="md">
      <ClusterNotice missing={pages.data?.missing} />
      <FindingFilters view={view} onChange={setView} total={pages.data?.total} />
      {pages.hasMore && !muted && !isFiltered && (
        <RuleCounts onChoose={(chosen) => setView({ rule: chosen })} />
      )}
      <section className={classes.frame}>
        <QueryBoundary
          query={pages}
          empty={muted ? <EmptyState icon={IconBellOff} title={t('noneMuted')} /> : nothing}
          onClearFilters={isFiltered && (() => setView(noFilters))}
        >
          {({ items }) => <FindingList findings={items} withSubjects />}
        </QueryBoundary>
        <LoadMore pages={pages} />
      </section>
    </Stack>
  );
}
