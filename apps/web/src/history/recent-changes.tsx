import { Anchor } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import { listHistoryEntries, type HistoryEntry } from '@taintdeck/contract';
import type { Subject } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { EmptyState } from '../kit/states';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { EntryRows } from './entry-rows';

interface RecentChangesProps {
  /** The picker's clusters unless given. */
  readonly cluster?: string;
  readonly subject?: Subject;
  readonly taintKey?: string;
}

const notable = [
  'taints',
  'tolerations',
  'selectors',
  'cordon',
  'node-added',
  'node-removed',
  'node-recreated',
  'gap',
];

const shown = 8;

/** Autoscaling has an entry every day, and only the newest is worth a place here. */
function latestOf(entries: readonly HistoryEntry[]): HistoryEntry[] {
  const newest = entries.find(({ autoscaling }) => autoscaling);
  return entries.filter((entry) => !entry.autoscaling || entry === newest).slice(0, shown);
}

/** A panel with the latest changes up to the header's instant, and a link to all of them. */
export function RecentChanges({ cluster, subject, taintKey: key }: RecentChangesProps): ReactNode {
  const t = useTranslations('history');
  const scope = useScope();
  const clusters = cluster === undefined ? scope.clusters : [cluster];
  const about =
    subject?.kind === 'Node'
      ? { node: subject.name }
      : { kind: subject?.kind, namespace: subject?.namespace ?? undefined, name: subject?.name };
  const filter = { ...about, key, clusters, until: scope.at, type: subject ? undefined : notable };
  const changes = useOperation(
    listHistoryEntries,
    { ...filter, limit: 2 * shown },
    { topics: scope.at === undefined ? ['changes', 'plans'] : [] },
  );
  return (
    <Panel
      title={t('recentChanges')}
      flush
      actions={
        <Anchor component={Link} href={links.history({ ...about, key, cluster })}>
          {t('allHistory')}
        </Anchor>
      }
    >
      <QueryBoundary
        query={changes}
        empty={
          <EmptyState icon={IconHistory} title={t('noChanges')}>
            {t('noChangesHint')}
          </EmptyState>
        }
      >
        {({ items }) => <EntryRows entries={latestOf(items)} filter={filter} />}
      </QueryBoundary>
    </Panel>
  );
}
