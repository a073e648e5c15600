import { Group } from '@mantine/core';
import { listTaintKeys, type OutputOf } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { nodeTopics } from '../api/use-pools';
import { lookOfEffect } from '../kit/chips';
import { ClusterNotice } from '../kit/cluster-notice';
import { DataTable, type Column } from '../kit/data-table';
import { Page } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { SearchInput } from '../kit/search-input';
import { EmptyState } from '../kit/states';
import { Status } from '../kit/status';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { useUrlState } from '../navigation/use-url-state';
import { NameList } from '../verdict/names';

type Key = OutputOf<typeof listTaintKeys>['items'][number];

export function KeyList(): ReactNode {
  const t = useTranslations('taint');
  const sections = useTranslations('shell.sections');
  const format = useFormatter();
  const { clusters, at } = useScope();
  const [{ search }, setView] = useUrlState({ search: '' });
  const params = { clusters, at, search: search.trim() || undefined };
  const pages = usePages(listTaintKeys, params, { topics: nodeTopics, keepPrevious: true });
  const columns: Column<Key>[] = [
    {
      id: 'key',
      header: t('key'),
      cell: ({ key }) => (
        <Link href={links.taint(key)}>
          <code>{key}</code>
        </Link>
      ),
    },
    {
      id: 'effects',
      header: t('effects'),
      cell: ({ effects }) => (
        <Group gap="2px 12px">
          {effects.map((effect) => (
            <Status key={effect} {...lookOfEffect(effect)}>
              {effect}
            </Status>
          ))}
        </Group>
      ),
    },
    {
      id: 'clusters',
      header: sections('clusters'),
      secondary: true,
      cell: (row) => <NameList names={row.clusters} total={row.clusters.length} />,
    },
    {
      id: 'nodes',
      header: sections('nodes'),
      align: 'right',
      cell: ({ nodeCount }) => format.number(nodeCount),
    },
  ];
  return (
    <Page title={t('keys')} parents={[{ label: sections('nodes'), href: links.nodes() }]}>
      <ClusterNotice missing={pages.data?.missing} />
      <SearchInput label={t('key')} value={search} onChange={(text) => setView({ search: text })} />
      <QueryBoundary
        query={pages}
        empty={<EmptyState title={t('noKeys')} />}
        onClearFilters={search !== '' && (() => setView({ search: '' }))}
      >
        {({ items }) => (
          <DataTable
            label={t('keys')}
            columns={columns}
            rows={items}
            rowKey={({ key }) => key}
            pages={pages}
          />
        )}
      </QueryBoundary>
    </Page>
  );
}
