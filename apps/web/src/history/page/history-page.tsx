'use client';

import { IconGitCompare } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { ActionButton } from '../../kit/action-button';
import { ClusterNotice } from '../../kit/cluster-notice';
import { Page } from '../../kit/page';
import { links } from '../../navigation/links';
import { EntryList } from '../entry-list';
import { ExportMenu } from '../export-menu';
import { HistoryFilters } from '../history-filters';
import { TimelinePanel } from '../timeline/timeline-panel';
import { useHistoryView } from '../use-history-view';
import { VerifyHistory } from '../verify-history';

/** A range such as last night's can end later than now. */
function ifPast(instant: string | undefined): string | undefined {
  return Date.parse(instant ?? '') <= Date.now() ? instant : undefined;
}

export function HistoryPage(): ReactNode {
  const t = useTranslations('history');
  const view = useHistoryView();
  const { since, until } = view.filter;
  return (
    <Page
      title={t('title')}
      actions={
        <>
          <ActionButton
            needs="read"
            variant="default"
            leftSection={<IconGitCompare size={14} />}
            href={links.compare({ leftAt: ifPast(since), rightAt: ifPast(until) })}
          >
            {t('compare.title')}
          </ActionButton>
          <VerifyHistory />
          <ExportMenu filter={view.filter} />
        </>
      }
    >
      <ClusterNotice />
      <HistoryFilters view={view} />
      <TimelinePanel view={view} />
      <EntryList view={view} />
    </Page>
  );
}
