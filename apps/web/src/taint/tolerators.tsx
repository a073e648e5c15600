import { Stack, Text } from '@mantine/core';
import { listTaintTolerators, type OutputOf } from '@taintdeck/contract';
import { subjectKey } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { TaintList } from '../kit/chips';
import { DataTable, type Column } from '../kit/data-table';
import { Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { Status } from '../kit/status';
import { useScope } from '../navigation/use-scope';
import { WorkloadLink } from '../verdict/names';
import { Sourced } from '../verdict/tolerations';
import { UnknownParts } from '../verdict/unknown-parts';

type Tolerator = OutputOf<typeof listTaintTolerators>['items'][number];

export function Tolerators({ taintKey: key }: { readonly taintKey: string }): ReactNode {
  const t = useTranslations('taint');
  const words = useTranslations('verdict');
  const { clusters, at } = useScope();
  const pages = usePages(
    listTaintTolerators,
    { key, clusters, at, limit: 25 },
    { topics: ['nodes', 'changes', 'clusters'] },
  );
  const stance = ({ matches, untolerated }: Tolerator): ReactNode => {
    if (matches.length === 0) return <Status tone="bad">{t('matchesNothing')}</Status>;
    if (untolerated.length === 0) return <Status tone="good">{words('tolerated')}</Status>;
    return (
      <Stack gap={4} align="flex-start">
        <Status tone="warn">{t('allBut')}</Status>
        <TaintList taints={untolerated} limit={3} wrap />
      </Stack>
    );
  };
  const columns: Column<Tolerator>[] = [
    {
      id: 'workload',
      header: words('workload'),
      cell: ({ cluster, workload }) => <WorkloadLink cluster={cluster} workload={workload} />,
    },
    { id: 'cluster', header: words('cluster'), width: 160, cell: ({ cluster }) => cluster },
    { id: 'stance', header: t('stance'), cell: stance },
    {
      id: 'by',
      header: t('by'),
      cell: ({ matches, unmatched }) => (
        <Stack gap={4} miw={220}>
          {[...new Map([...matches, ...unmatched].map((each) => [each.index, each])).values()].map((each) => (
            <Sourced key={each.index} {...each} />
          ))}
        </Stack>
      ),
    },
  ];
  return (
    <Panel title={t('tolerators')} description={t('toleratorsHint')} flush>
      <UnknownParts unknown={pages.data?.missing.map(({ reason }) => reason)} />
      <QueryBoundary
        query={pages}
        isEmpty={({ items }) => items.length === 0 && !pages.hasMore}
        empty={
          <Text c="dimmed" p={14}>
            {t('noTolerators')}
          </Text>
        }
      >
        {({ items }) => (
          <DataTable
            label={t('tolerators')}
            columns={columns}
            rows={items}
            rowKey={({ cluster, workload }) => `${cluster} ${subjectKey(workload)}`}
            pages={pages}
          />
        )}
      </QueryBoundary>
    </Panel>
  );
}
