'use client';

import { Button, SegmentedControl, Select } from '@mantine/core';
import { IconDownload, IconGridDots } from '@tabler/icons-react';
import { exportMatrix, getMatrix } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { firstWithData, useClusters } from '../api/use-clusters';
import { useOperation } from '../api/use-operation';
import { ActionButton } from '../kit/action-button';
import { ClusterNotice } from '../kit/cluster-notice';
import { Page } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { EmptyState } from '../kit/states';
import { useNavigate } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { useUrlState } from '../navigation/use-url-state';
import { verdictTopics } from '../verdict/topics';
import { UnknownParts } from '../verdict/unknown-parts';
import { Comparison } from './comparison';
import { MatrixFilters } from './matrix-filters';
import { PlacementMatrix } from './placement-matrix';
import { useMatrixView, type Filters, type MatrixView } from './use-matrix-view';
import { workloadOfKey } from './workload-key';

const pageSize = 100;
/** More, or longer, names than fit in a row of tabs go in a list. */
const mostTabCharacters = 64;

export function PlacementPage(): ReactNode {
  const t = useTranslations('placement');
  const scope = useScope();
  const clusters = useClusters();
  const [view] = useUrlState({ in: '', compare: '' });
  const names = scope.clusters ?? clusters.items.map(({ name }) => name);
  // The address wins over the picker. A cluster that the fleet lacks is asked for, so that the server says so.
  const cluster = view.in || firstWithData(names, clusters.items);
  // Read once for the whole page: a second reader would follow a click only when the router has.
  const matrix = useMatrixView(cluster ?? '');
  const compared = workloadOfKey(view.compare);
  if (compared) return <Comparison workload={compared} />;

  const choices = scope.clusters && view.in ? [...new Set([...names, view.in])] : names;
  const add = (
    <ActionButton needs="admin" variant="default" href={links.addCluster()}>
      {t('addCluster')}
    </ActionButton>
  );
  return (
    <Page
      title={t('title')}
      status={
        cluster !== undefined &&
        choices.length > 1 && <ClusterSwitch names={choices} cluster={cluster} filters={matrix.filters} />
      }
      actions={cluster !== undefined && <ExportButton filter={matrix.filter} />}
    >
      {cluster === undefined ? (
        <QueryBoundary
          query={clusters}
          empty={<EmptyState icon={IconGridDots} title={t('noClusters')} action={add} />}
        >
          {() => null}
        </QueryBoundary>
      ) : (
        <ClusterMatrix
          key={`${cluster} ${scope.at ?? ''}`}
          cluster={cluster}
          view={matrix}
          comparable={names.length > 1}
        />
      )}
    </Page>
  );
}

function ClusterSwitch({
  names,
  cluster,
  filters,
}: {
  readonly names: readonly string[];
  readonly cluster: string;
  readonly filters: Filters;
}): ReactNode {
  const t = useTranslations('placement');
  const navigate = useNavigate();
  const shared = {
    'aria-label': t('shownCluster'),
    data: [...names],
    value: cluster,
    onChange: (name: string | null) => navigate(links.placement({ in: name, ...filters })),
  };
  const tabs = names.join('    ').length <= mostTabCharacters;
  return (
    <>
      {tabs && <SegmentedControl {...shared} visibleFrom="sm" />}
      <Select
        {...shared}
        hiddenFrom={tabs ? 'sm' : undefined}
        size="xs"
        w={220}
        searchable={!tabs}
        allowDeselect={false}
        comboboxProps={{ keepMounted: false }}
      />
    </>
  );
}

function ExportButton({ filter }: Pick<MatrixView, 'filter'>): ReactNode {
  const t = useTranslations('placement');
  const href = api.urlOf(exportMatrix, filter);
  return (
    <Button component="a" href={href} download variant="default" leftSection={<IconDownload size={14} />}>
      {t('export')}
    </Button>
  );
}

function ClusterMatrix({
  cluster,
  view,
  comparable,
}: {
  readonly cluster: string;
  readonly view: MatrixView;
  readonly comparable: boolean;
}): ReactNode {
  const t = useTranslations('placement');
  const params = {
    ...view.filter,
    unfold: view.unfold || undefined,
    firstNode: view.firstNode,
    limit: pageSize,
  };
  const head = useOperation(getMatrix, params, { topics: verdictTopics, keepPrevious: true });
  return (
    <>
      <ClusterNotice clusters={[cluster]} />
      <UnknownParts unknown={head.data?.unknown} />
      <MatrixFilters view={view} />
      <QueryBoundary
        query={head}
        isEmpty={({ total, groups }) => total === 0 || groups.length === 0}
        onClearFilters={view.filtered && view.clearFilters}
        empty={
          <EmptyState
            icon={IconGridDots}
            title={t(head.data?.groups.length === 0 ? 'noNodes' : 'noWorkloads')}
          />
        }
      >
        {(page) => <PlacementMatrix view={view} params={params} head={page} comparable={comparable} />}
      </QueryBoundary>
    </>
  );
}
