'use client';

import { Button, Group } from '@mantine/core';
import { listTaintCarriers } from '@taintdeck/contract';
import { formatTaint, groupBy, type Taint } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { nodeTopics } from '../api/use-pools';
import { RecentChanges } from '../history/recent-changes';
import { TaintChip } from '../kit/chips';
import { ClusterNotice } from '../kit/cluster-notice';
import { DataTable, type Column } from '../kit/data-table';
import { Page } from '../kit/page';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { useUrlState } from '../navigation/use-url-state';
import { Carriers } from './carriers';
import { KeyList } from './key-list';
import { Meaning } from './meaning';
import { taintColumnWidth } from './taint-width';
import { Tolerators } from './tolerators';

export function TaintPage(): ReactNode {
  const [{ key }] = useUrlState({ key: '' });
  return key === '' ? <KeyList /> : <OneKey taintKey={key} />;
}

function OneKey({ taintKey: key }: { readonly taintKey: string }): ReactNode {
  const t = useTranslations('taint');
  const { clusters, at } = useScope();
  const carriers = usePages(listTaintCarriers, { key, clusters, at, limit: 15 }, { topics: nodeTopics });
  const { data } = carriers;
  const byEffect = [...groupBy(data?.taints ?? [], ({ effect }) => effect).values()];
  const forms: Column<[Taint, ...Taint[]]>[] = [
    {
      id: 'taint',
      header: t('taint'),
      width: byEffect.some(({ length }) => length > 1) ? '60%' : taintColumnWidth(data?.taints ?? []),
      cell: (taints) => (
        <Group gap={6}>
          {taints.map((taint) => (
            <TaintChip key={formatTaint(taint)} taint={taint} wrap />
          ))}
        </Group>
      ),
    },
    { id: 'meaning', header: t('meaning'), cell: ([taint]) => <Meaning taint={taint} /> },
  ];
  return (
    <Page
      title={key}
      parents={[{ label: t('keys'), href: links.taint('') }]}
      description={
        data && data.total > 0 && t('spread', { nodes: data.total, clusters: data.clusters.length })
      }
      actions={
        <Button variant="default" component={Link} href={links.nodes({ key })}>
          {t('selectNodes')}
        </Button>
      }
    >
      <ClusterNotice missing={data?.missing} />
      {data && data.taints.length > 0 && (
        <DataTable
          stacked
          label={t('taints')}
          columns={forms}
          rows={byEffect}
          rowKey={([{ effect }]) => effect}
        />
      )}
      <Carriers pages={carriers} />
      <Tolerators taintKey={key} />
      <RecentChanges taintKey={key} />
    </Page>
  );
}
