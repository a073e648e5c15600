import { Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { previewTolerations, type OutputOf, type TolerationEditInput } from '@taintdeck/contract';
import type { Toleration } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../../api/use-operation';
import { useReason } from '../../i18n/use-reason';
import { TaintList } from '../../kit/chips';
import { DataTable, type Column } from '../../kit/data-table';
import { Panel } from '../../kit/page';
import { QueryBoundary } from '../../kit/query-boundary';
import { FitStatus } from '../../verdict/fit';
import { useGroupName } from '../../verdict/names';
import { useDuration } from '../../verdict/use-duration';
import { useFirst } from '../preview/use-first';
import { TwoLines } from '../two-lines';

type Group = OutputOf<typeof previewTolerations>['groups'][number];

interface TolerationMatrixProps {
  readonly cluster: string;
  readonly workload: Pick<TolerationEditInput, 'kind' | 'namespace' | 'name'>;
  readonly tolerations: readonly Toleration[];
}

const differs = ({ before, cell }: Group): boolean =>
  before.fit !== cell.fit ||
  before.eligibleNodeCount !== cell.eligibleNodeCount ||
  before.evictedAfterSeconds !== cell.evictedAfterSeconds;

/** The workload's row of the placement matrix, now and with the list as typed. What changes comes first. */
export function TolerationMatrix({ cluster, workload, tolerations }: TolerationMatrixProps): ReactNode {
  const t = useTranslations('planEditor.tolerations');
  const sentence = useReason();
  const nameOf = useGroupName();
  const duration = useDuration();
  const fitOf = ({ fit, evictedAfterSeconds: seconds }: Group['cell']): ReactNode => (
    <TwoLines below={fit === 'evicted-later' && duration(seconds ?? 0)}>
      <FitStatus fit={fit} />
    </TwoLines>
  );
  const [typed] = useDebouncedValue(JSON.stringify(tolerations), 150);
  const body = { ...workload, tolerations: JSON.parse(typed) as Toleration[] };
  const query = useOperation(
    previewTolerations,
    { cluster },
    { body, keepPrevious: true, topics: ['nodes', 'changes'] },
  );
  const first = useFirst(
    (query.data?.groups ?? []).toSorted((a, b) => Number(differs(b)) - Number(differs(a))),
  );
  const columns: Column<Group>[] = [
    {
      id: 'group',
      header: t('group'),
      width: '26%',
      cell: ({ group }) => (
        <TwoLines below={t('nodeCount', { count: group.nodeCount })}>{nameOf(group)}</TwoLines>
      ),
    },
    {
      id: 'taints',
      header: t('taints'),
      secondary: true,
      cell: ({ group }) => <TaintList taints={group.taints} limit={3} />,
    },
    { id: 'now', header: t('now'), width: '20%', cell: ({ before }) => fitOf(before) },
    {
      id: 'after',
      header: t('after'),
      width: '20%',
      cell: (one) => (differs(one) ? fitOf(one.cell) : <Text c="dimmed">{t('same')}</Text>),
    },
  ];
  const title = t('matrix', { cluster });
  const { data } = query;
  return (
    <Panel
      flush
      title={title}
      description={
        data &&
        [
          t('eligible', { before: data.eligibleBefore, after: data.eligibleAfter }),
          ...data.unknown.map(sentence),
        ].join(' · ')
      }
    >
      <QueryBoundary query={query}>
        {() => (
          <DataTable
            label={title}
            columns={columns}
            rows={first.items}
            rowKey={({ group }) => group.id}
            pages={first}
          />
        )}
      </QueryBoundary>
    </Panel>
  );
}
