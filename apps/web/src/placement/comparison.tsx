import { Group, Stack, Text } from '@mantine/core';
import { compareWorkload, type OutputOf } from '@taintdeck/contract';
import { sameTolerations, subjectKey } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { useReason } from '../i18n/use-reason';
import { TolerationChip } from '../kit/chips';
import { ClusterNotice } from '../kit/cluster-notice';
import { DataTable, type Column } from '../kit/data-table';
import { Page } from '../kit/page';
import { qualifiedName } from '../kit/qualified-name';
import { QueryBoundary } from '../kit/query-boundary';
import { Status, Tag } from '../kit/status';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { FitLegend } from '../verdict/fit';
import { OtherScheduler } from '../verdict/fit-now';
import { Problems } from '../verdict/problems';
import { verdictTopics } from '../verdict/topics';
import { useFitMark } from '../verdict/use-fit-mark';
import classes from './placement.module.css';
import { columnKey } from './use-shown-rows';
import type { WorkloadName } from './workload-key';

type Row = OutputOf<typeof compareWorkload>['items'][number];

/** One workload: a row for each picked cluster, and a column for each pool name. */
export function Comparison({ workload }: { readonly workload: WorkloadName }): ReactNode {
  const t = useTranslations('placement');
  const words = useTranslations('verdict');
  const markOf = useFitMark();
  const sentence = useReason();
  const { clusters, at } = useScope();
  const pages = usePages(compareWorkload, { ...workload, clusters, at }, { topics: verdictTopics });
  const first = pages.items.find(({ found }) => found);
  const pools = [...new Set(pages.items.flatMap(({ groups }) => groups.map(({ pool }) => pool)))];

  const declaredIn = ({ found, error, declared }: Row): ReactNode => {
    if (error) return <Text c="dimmed">{sentence(error)}</Text>;
    if (!found) return <Text c="dimmed">{t('absent')}</Text>;
    return (
      <Stack gap={4} align="flex-start" miw={200}>
        {first && !sameTolerations(declared, first.declared) && (
          <Status tone="warn">{t('differs', { cluster: first.cluster })}</Status>
        )}
        {declared.map((toleration, index) => (
          <TolerationChip key={index} toleration={toleration} wrap />
        ))}
        {declared.length === 0 && <Text c="dimmed">{words('none')}</Text>}
      </Stack>
    );
  };
  const poolColumn = (pool: string | null): Column<Row> => ({
    id: `pool ${pool ?? ''}`,
    header: pool ?? words('noPool'),
    cell: ({ cluster, groups, cells }) =>
      groups.map((group, index) => {
        const cell = cells[index];
        if (group.pool !== pool || !cell) return null;
        const href = links.placement({ in: cluster, row: subjectKey(workload), column: columnKey(group) });
        return (
          <Link key={group.id} href={href} className={classes.compared} title={group.name}>
            {markOf(cell, group)}×{group.nodeCount}
          </Link>
        );
      }),
  });
  const columns: Column<Row>[] = [
    {
      id: 'cluster',
      header: words('cluster'),
      cell: ({ cluster, found, problems, scheduler }) => (
        <Stack gap={4} align="flex-start" miw={120}>
          {found ? <Link href={links.workload(cluster, workload)}>{cluster}</Link> : cluster}
          <Problems problems={problems} />
          <OtherScheduler name={scheduler} />
        </Stack>
      ),
    },
    { id: 'declared', header: t('declared'), cell: declaredIn },
    ...pools.map(poolColumn),
  ];
  return (
    <Page
      title={qualifiedName(workload)}
      parents={[{ label: t('title'), href: links.placement() }]}
      status={<Tag>{workload.kind}</Tag>}
      description={t('comparisonHint')}
    >
      <ClusterNotice />
      <QueryBoundary query={pages}>
        {({ items }) => (
          <>
            <DataTable
              label={words('compare')}
              columns={columns}
              rows={items}
              rowKey={({ cluster }) => cluster}
              pages={pages}
            />
            <Group gap="md" fz="xs">
              <FitLegend />
            </Group>
          </>
        )}
      </QueryBoundary>
    </Page>
  );
}
