'use client';

import { MultiSelect, Stack, Tabs } from '@mantine/core';
import { IconChecklist } from '@tabler/icons-react';
import { listPlans, planStates } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { usePages } from '../../api/use-operation';
import { useRole } from '../../api/use-session';
import { ActionButton } from '../../kit/action-button';
import { Page } from '../../kit/page';
import { QueryBoundary } from '../../kit/query-boundary';
import { EmptyState } from '../../kit/states';
import { links } from '../../navigation/links';
import { useScope } from '../../navigation/use-scope';
import { useUrlState } from '../../navigation/use-url-state';
import { RuleInbox } from '../../rules/rule-inbox';
import { ApprovalRules } from '../approval-rules/approval-rules';
import { InboxBadge } from './inbox-badge';
import { PlanTable } from './plan-table';
import { useInbox } from './use-inbox';

export function PlansPage(): ReactNode {
  const t = useTranslations('plans');
  const [{ tab }, setView] = useUrlState({ tab: 'all' });
  const open = { inbox: useRole('approve'), rules: useRole('admin') };
  const shown = (tab === 'inbox' || tab === 'rules') && open[tab] ? tab : 'all';
  return (
    <Page
      title={t('title')}
      description={t('description')}
      actions={
        <>
          <ActionButton needs="edit" variant="default" href={links.newTolerationPlan()}>
            {t('editTolerations')}
          </ActionButton>
          <ActionButton needs="edit" href={links.newPlan()}>
            {t('editTaints')}
          </ActionButton>
        </>
      }
    >
      <Tabs value={shown} onChange={(next) => setView({ tab: next ?? 'all' })} keepMounted={false}>
        <Tabs.List mb="md">
          <Tabs.Tab value="all">{t('tabs.all')}</Tabs.Tab>
          {open.inbox && (
            <Tabs.Tab value="inbox" rightSection={<InboxBadge />}>
              {t('tabs.inbox')}
            </Tabs.Tab>
          )}
          {open.rules && <Tabs.Tab value="rules">{t('tabs.rules')}</Tabs.Tab>}
        </Tabs.List>
        <Tabs.Panel value="all">
          <AllPlans />
        </Tabs.Panel>
        <Tabs.Panel value="inbox">
          <Stack>
            <RuleInbox />
            <Inbox />
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="rules">
          <ApprovalRules />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

function AllPlans(): ReactNode {
  const t = useTranslations('plans');
  const { clusters } = useScope();
  const [{ status }, setView] = useUrlState({ status: [], cluster: [] });
  const plans = usePages(
    listPlans,
    { clusters, state: status.length > 0 ? status : undefined, limit: 50 },
    { topics: ['plans'], keepPrevious: true },
  );
  const clear = (): void => setView({ status: [], cluster: [] });
  return (
    <Stack>
      <MultiSelect
        size="xs"
        maw={420}
        aria-label={t('status')}
        placeholder={status.length === 0 ? t('anyStatus') : undefined}
        data={planStates.map((value) => ({ value, label: t(`statuses.${value}`) }))}
        value={[...status]}
        onChange={(chosen) => setView({ status: chosen })}
      />
      <QueryBoundary
        query={plans}
        onClearFilters={(status.length > 0 || clusters !== undefined) && clear}
        empty={
          <EmptyState icon={IconChecklist} title={t('empty')}>
            {t('emptyHint')}
          </EmptyState>
        }
      >
        {() => <PlanTable label={t('tabs.all')} plans={plans} />}
      </QueryBoundary>
    </Stack>
  );
}

function Inbox(): ReactNode {
  const t = useTranslations('plans');
  const plans = useInbox();
  return (
    <QueryBoundary query={plans} empty={<EmptyState title={t('inboxEmpty')}>{t('inboxHint')}</EmptyState>}>
      {() => <PlanTable label={t('tabs.inbox')} plans={plans} />}
    </QueryBoundary>
  );
}
