import { Group, Text } from '@mantine/core';
import type { listTaintCarriers, OutputOf } from '@taintdeck/contract';
import { formatTaint } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Pages } from '../api/use-operation';
import { TaintChip } from '../kit/chips';
import { DataTable, type Column } from '../kit/data-table';
import { Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { Since } from './since';

type Reply = OutputOf<typeof listTaintCarriers>;
type Row = Reply['items'][number];

export function Carriers({ pages }: { readonly pages: Pages<Reply> }): ReactNode {
  const t = useTranslations('taint');
  const words = useTranslations('verdict');
  const columns: Column<Row>[] = [
    {
      id: 'node',
      header: words('node'),
      cell: ({ cluster, node }) => <Link href={links.node(cluster, node)}>{node}</Link>,
    },
    { id: 'cluster', header: words('cluster'), cell: ({ cluster }) => cluster },
    { id: 'pool', header: words('pool'), secondary: true, cell: ({ pool }) => pool ?? words('noPool') },
    {
      id: 'taint',
      header: t('taintSince'),
      cell: ({ taints }) =>
        taints.map((taint) => (
          <Group key={formatTaint(taint)} gap="2px 12px" py={2}>
            <TaintChip taint={taint} />
            <Text component="span" c="dimmed">
              <Since taint={taint} />
            </Text>
          </Group>
        )),
    },
  ];
  return (
    <Panel title={t('carriers')} flush>
      <QueryBoundary
        query={pages}
        empty={
          <Text c="dimmed" p={14}>
            {t(pages.data?.missing.length ? 'noKnownCarriers' : 'noCarriers')}
          </Text>
        }
      >
        {({ items }) => (
          <DataTable
            label={t('carriers')}
            columns={columns}
            rows={items}
            rowKey={({ cluster, node }) => `${cluster} ${node}`}
            pages={pages}
          />
        )}
      </QueryBoundary>
    </Panel>
  );
}
