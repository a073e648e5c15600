'use client';

import type { Cluster } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useClusters } from '../api/use-clusters';
import { usePools } from '../api/use-pools';
import { ClusterTable } from '../clusters/cluster-table';
import { FirstRun } from '../clusters/first-run';
import { SampleNotice } from '../clusters/sample-notice';
import { RecentChanges } from '../history/recent-changes';
import { Page, Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { WorkList } from '../maintenance/work-list';
import { useScope } from '../navigation/use-scope';
import { ThingsToTry } from '../sample/things-to-try';
import { Attention } from './attention';
import { Totals } from './totals';

export function FleetPage(): ReactNode {
  const t = useTranslations('fleet');
  const scope = useScope();
  const query = useClusters();
  const clusters = query.items.filter(({ name }) => scope.clusters?.includes(name) ?? true);
  return (
    <Page title={t('title')}>
      <SampleNotice />
      <QueryBoundary
        query={query}
        isEmpty={() => clusters.length === 0}
        empty={<FirstRun />}
        onClearFilters={scope.clusters && (() => scope.setClusters([]))}
      >
        {() => <Overview clusters={clusters} />}
      </QueryBoundary>
    </Page>
  );
}

function Overview({ clusters }: { readonly clusters: readonly Cluster[] }): ReactNode {
  const t = useTranslations('fleet');
  const pools = usePools();
  const inPast = useScope().at !== undefined;
  return (
    <>
      {!inPast && <ThingsToTry clusters={clusters} />}
      <Totals clusters={clusters} pools={pools.data} />
      <Attention clusters={inPast ? [] : clusters} pools={pools} />
      <WorkList />
      <Panel title={t(inPast ? 'clustersNow' : 'clusters')} flush>
        <ClusterTable clusters={clusters} />
      </Panel>
      <RecentChanges />
    </>
  );
}
