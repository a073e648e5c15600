import { Text } from '@mantine/core';
import { listWorkloadPods, type OutputOf } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { DataTable, type Column } from '../kit/data-table';
import { Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { Status } from '../kit/status';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import type { WorkloadName } from '../placement/workload-key';
import { fitLooks } from '../verdict/fit';
import { Kind } from '../verdict/names';
import { verdictTopics } from '../verdict/topics';
import { useDuration } from '../verdict/use-duration';

type Pod = OutputOf<typeof listWorkloadPods>['items'][number];

export function Pods({
  cluster,
  workload,
}: {
  readonly cluster: string;
  readonly workload: WorkloadName;
}): ReactNode {
  const t = useTranslations('workload.pods');
  const words = useTranslations('verdict');
  const onNode = useTranslations('node');
  const duration = useDuration();
  const pages = usePages(listWorkloadPods, { cluster, ...workload, limit: 10 }, { topics: verdictTopics });
  const columns: Column<Pod>[] = [
    { id: 'name', header: t('pod'), cell: ({ name }) => name },
    {
      id: 'node',
      header: words('node'),
      cell: ({ node }) =>
        node === null ? words('none') : <Link href={links.node(cluster, node)}>{node}</Link>,
    },
    {
      id: 'phase',
      header: t('phase'),
      secondary: true,
      cell: ({ phase, terminating }) => (terminating ? words('terminating') : phase),
    },
    {
      id: 'eviction',
      header: t('eviction'),
      cell: ({ evictedAfterSeconds: seconds }) =>
        seconds === null ? (
          <Kind>{words('none')}</Kind>
        ) : (
          <Status {...fitLooks['evicted-later']}>
            {seconds === 0 ? onNode('fates.atOnce') : onNode('fates.within', { delay: duration(seconds) })}
          </Status>
        ),
    },
  ];
  return (
    <Panel
      title={t('title')}
      actions={pages.data && <Kind>{onNode('podCount', { count: pages.data.total })}</Kind>}
      flush
    >
      <QueryBoundary
        query={pages}
        empty={
          <Text c="dimmed" p={14}>
            {t('none')}
          </Text>
        }
      >
        {({ items }) => (
          <DataTable
            label={t('title')}
            columns={columns}
            rows={items}
            rowKey={({ name }) => name}
            pages={pages}
          />
        )}
      </QueryBoundary>
    </Panel>
  );
}
