import { IconHistory } from '@tabler/icons-react';
import { listHistoryEntries } from '@taintdeck/contract';
import { groupBy } from '@taintdeck/scheduling';
import { useFormatter, useTranslations } from 'next-intl';
import { Fragment, type ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { LoadMore } from '../kit/data-table';
import { Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { EmptyState } from '../kit/states';
import classes from './change-row.module.css';
import { EntryRows } from './entry-rows';
import type { HistoryView } from './use-history-view';

export function EntryList({
  view: { filter, reading, clearFilters },
}: {
  readonly view: HistoryView;
}): ReactNode {
  const t = useTranslations('history');
  const format = useFormatter();
  const pages = usePages(
    listHistoryEntries,
    { ...filter, limit: 50 },
    { ...reading, topics: ['changes', 'plans'] },
  );
  const days = groupBy(pages.items, ({ change }) => new Date(change.at).toDateString());
  return (
    <Panel
      title={t('changes')}
      description={[
        t('zone', { zone: Intl.DateTimeFormat().resolvedOptions().timeZone }),
        filter.excludeType && t('gapsHidden'),
      ]
        .filter(Boolean)
        .join(' ')}
      flush
    >
      <QueryBoundary
        query={pages}
        onClearFilters={clearFilters}
        empty={
          <EmptyState icon={IconHistory} title={t('noChanges')}>
            {t('noChangesHint')}
          </EmptyState>
        }
      >
        {() =>
          [...days].map(([day, entries]) => (
            <Fragment key={day}>
              <h3 className={classes.day}>{format.dateTime(new Date(day), { dateStyle: 'full' })}</h3>
              <EntryRows entries={entries} filter={filter} clock />
            </Fragment>
          ))
        }
      </QueryBoundary>
      <LoadMore pages={pages} />
    </Panel>
  );
}
