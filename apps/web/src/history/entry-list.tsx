import { IconHistory } from '@tabler/icons-react';
import { listHistoryEntries, type HistoryEntry } from '@taintdeck/contract';
import { groupBy } from '@taintdeck/scheduling';
import { useFormatter, useTranslations } from 'next-intl';
import { Fragment, type ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { LoadMore } from '../kit/data-table';
import { Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { EmptyState } from '../kit/states';
import { ChangeRow } from './change-row';
import classes from './change-row.module.css';
import { FoldedRow } from './folded-row';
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
      description={t('zone', { zone: Intl.DateTimeFormat().resolvedOptions().timeZone })}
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
              <ul className={classes.list}>
                {entries.map((entry) =>
                  entry.fold === null ? (
                    <ChangeRow key={entry.change.id} change={entry.change} clock />
                  ) : (
                    <FoldedRow key={foldKeyOf(entry)} entry={entry} filter={filter} />
                  ),
                )}
              </ul>
            </Fragment>
          ))
        }
      </QueryBoundary>
      <LoadMore pages={pages} />
    </Panel>
  );
}

/** By its beginning, so that an open fold stays open while it grows. */
function foldKeyOf({ change: { planId, cluster, subject }, firstAt }: HistoryEntry): string {
  return planId ?? `${cluster} ${subject.name} ${firstAt}`;
}
