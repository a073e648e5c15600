import { Stack, Text } from '@mantine/core';
import { searchFleet } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../../api/use-operation';
import { ClusterNotice } from '../../kit/cluster-notice';
import { Panel } from '../../kit/page';
import { QueryBoundary } from '../../kit/query-boundary';
import { SearchInput } from '../../kit/search-input';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';
import { useScope } from '../../navigation/use-scope';
import { useUrlState } from '../../navigation/use-url-state';
import { Rows } from '../preview/rows';
import { TwoLines } from '../two-lines';

export function WorkloadPicker(): ReactNode {
  const t = useTranslations('planEditor.tolerations');
  const { clusters } = useScope();
  const [{ q }, setView] = useUrlState({ q: '' });
  const searching = q.trim() !== '';
  const query = useOperation(
    searchFleet,
    { q, clusters, limit: 50 },
    { enabled: searching, keepPrevious: true },
  );
  const hits = (query.data?.items ?? []).flatMap(({ type, cluster, kind, namespace, name }) =>
    type === 'workload' && cluster !== null && kind !== null ? { cluster, kind, namespace, name } : [],
  );
  return (
    <Stack maw={640}>
      <ClusterNotice missing={query.data?.missing} />
      <Panel
        title={t('pick')}
        flush
        actions={
          <SearchInput
            autoFocus
            label={t('search')}
            value={q}
            onChange={(text) => setView({ q: text }, { replace: true })}
          />
        }
      >
        {searching && (
          <QueryBoundary
            query={query}
            isEmpty={() => hits.length === 0}
            empty={
              <Text c="dimmed" p="sm">
                {t('noHit')}
              </Text>
            }
          >
            {() => (
              <Rows items={hits} atFirst={15}>
                {({ cluster, ...subject }) => (
                  <TwoLines below={`${subject.kind} · ${cluster}`}>
                    <Link href={links.editTolerations(cluster, subject)}>
                      {subject.namespace}/{subject.name}
                    </Link>
                  </TwoLines>
                )}
              </Rows>
            )}
          </QueryBoundary>
        )}
      </Panel>
    </Stack>
  );
}
