'use client';

import { IconServer2 } from '@tabler/icons-react';
import type { Pool } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useMemo, type ReactNode } from 'react';
import { usePools } from '../api/use-pools';
import { ActionButton } from '../kit/action-button';
import { ClusterNotice } from '../kit/cluster-notice';
import { Page } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { EmptyState } from '../kit/states';
import { WorkList } from '../maintenance/work-list';
import { links } from '../navigation/links';
import { NodeFilters } from './node-filters';
import { NodeMatrix } from './node-matrix';
import { poolKey } from './row-keys';
import { SelectionActions } from './selection-actions';
import { useNodesView } from './use-nodes-view';

export function NodesPage(): ReactNode {
  const t = useTranslations('nodes');
  const view = useNodesView();
  const matching = usePools(view.filter);
  // Unfiltered, to know what is usual in a pool. Without a filter it is the same query.
  const everything = usePools().items;
  const wantedPool = view.filters.pool;
  const pools = useMemo(
    () => matching.items.filter(({ name }) => wantedPool === '' || name === wantedPool),
    [matching.items, wantedPool],
  );
  const wholePools = useMemo(() => new Map(everything.map((pool) => [poolKey(pool), pool])), [everything]);
  const wholeOf = (pool: Pool): Pool | undefined => wholePools.get(poolKey(pool));
  const missing = matching.data?.missing ?? [];

  return (
    <Page title={t('title')} actions={<SelectionActions view={view} pools={pools} wholeOf={wholeOf} />}>
      <ClusterNotice missing={missing} />
      <WorkList />
      <NodeFilters view={view} pools={everything} />
      <QueryBoundary
        query={matching}
        isEmpty={() => pools.length === 0}
        onClearFilters={view.filtered && view.clearFilters}
        empty={
          missing.length > 0 ? (
            <EmptyState icon={IconServer2} title={t('unknown')}>
              {t('unknownHint')}
            </EmptyState>
          ) : (
            <EmptyState
              icon={IconServer2}
              title={t('empty')}
              action={
                <ActionButton needs="admin" variant="default" href={links.addCluster()}>
                  {t('addCluster')}
                </ActionButton>
              }
            />
          )
        }
      >
        {() => <NodeMatrix view={view} pools={pools} wholeOf={wholeOf} />}
      </QueryBoundary>
    </Page>
  );
}
