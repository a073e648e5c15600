import { Stack, Text } from '@mantine/core';
import { listNodeCandidates, type NodeView, type OutputOf } from '@taintdeck/contract';
import { subjectKey } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { DataTable, type Column } from '../kit/data-table';
import { Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { useScope } from '../navigation/use-scope';
import { FitStatus } from '../verdict/fit';
import { Kind, WorkloadLink } from '../verdict/names';
import { Sourced } from '../verdict/tolerations';
import { verdictTopics } from '../verdict/topics';

type Candidate = OutputOf<typeof listNodeCandidates>['items'][number];

/** Where pods are unknown, as in the past, these are all the workloads that could run here. */
export function Candidates({
  node: { cluster, name, pods, taints },
}: {
  readonly node: NodeView;
}): ReactNode {
  const t = useTranslations('node');
  const words = useTranslations('verdict');
  const { at } = useScope();
  const pages = usePages(
    listNodeCandidates,
    { cluster, node: name, at, limit: 15 },
    { topics: verdictTopics },
  );
  const title = t(pods === null ? 'allowed' : 'candidates');
  const by: Column<Candidate> = {
    id: 'by',
    header: t('letInBy'),
    cell: ({ matches }) => (
      <Stack gap={4}>
        {[...new Map(matches.map((match) => [match.index, match])).values()].map((match) => (
          <Sourced key={match.index} {...match} />
        ))}
      </Stack>
    ),
  };
  const columns: Column<Candidate>[] = [
    {
      id: 'workload',
      header: words('workload'),
      cell: ({ workload }) => <WorkloadLink cluster={cluster} workload={workload} />,
    },
    {
      id: 'kind',
      header: words('kind'),
      secondary: true,
      cell: ({ workload }) => <Kind>{workload.kind}</Kind>,
    },
    { id: 'fit', header: t('fit'), cell: ({ fit }) => <FitStatus fit={fit} /> },
    ...(taints.length > 0 ? [by] : []),
  ];
  return (
    <Panel
      title={title}
      actions={pages.data && <Kind>{t('candidateCount', { count: pages.data.total })}</Kind>}
      flush
    >
      <QueryBoundary
        query={pages}
        empty={
          <Text c="dimmed" p={14}>
            {t('noCandidates')}
          </Text>
        }
      >
        {({ items }) => (
          <DataTable
            label={title}
            columns={columns}
            rows={items}
            rowKey={({ workload }) => subjectKey(workload)}
            pages={pages}
          />
        )}
      </QueryBoundary>
    </Panel>
  );
}
