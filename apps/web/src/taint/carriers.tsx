import { Text } from '@mantine/core';
import type { DatedTaint, listTaintCarriers, OutputOf } from '@taintdeck/contract';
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
type Row = Reply['items'][number] & { readonly taint: DatedTaint };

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
    { id: 'taint', header: t('taint'), cell: ({ taint }) => <TaintChip taint={taint} /> },
    { id: 'since', header: t('since'), cell: ({ taint }) => <Since taint={taint} /> },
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
            rows={items.flatMap((carrier) => carrier.taints.map((taint) => ({ ...carrier, taint })))}
            rowKey={({ cluster, node, taint }) => `${cluster} ${node} ${formatTaint(taint)}`}
            pages={pages}
          />
        )}
      </QueryBoundary>
    </Panel>
  );
}
