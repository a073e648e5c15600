import { Group, Text } from '@mantine/core';
import type { Cluster } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useClusterTrouble } from '../kit/cluster-notice';
import { ClusterStatus } from '../kit/cluster-status';
import { DataTable, type Column } from '../kit/data-table';
import { Tag } from '../kit/status';
import { Time } from '../kit/time';
import { Truncated } from '../kit/truncated';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { labelTexts } from './label-texts';

interface ClusterTableProps {
  readonly clusters: readonly Cluster[];
  /** Adds the version, and says what is wrong. */
  readonly detailed?: boolean;
}

export function ClusterTable({ clusters, detailed = false }: ClusterTableProps): ReactNode {
  const t = useTranslations('clusters');
  const format = useFormatter();
  const troubleOf = useClusterTrouble();
  const count = (
    id: 'nodeCount' | 'taintedNodeCount' | 'podCount',
    href?: (name: string) => string,
  ): Column<Cluster> => ({
    id,
    header: t(id),
    align: 'right',
    width: 84,
    secondary: id !== 'nodeCount',
    sortBy: (cluster) => cluster[id],
    cell: (cluster) => {
      const kind = id === 'podCount' ? 'Pod' : 'Node';
      const known = cluster.observedAt !== null && !cluster.unknownKinds.includes(kind);
      if (!known) return <Text c="dimmed">{t('unknown')}</Text>;
      return href ? (
        <Link href={href(cluster.name)}>{format.number(cluster[id])}</Link>
      ) : (
        format.number(cluster[id])
      );
    },
  });
  const columns: (Column<Cluster> | false)[] = [
    {
      id: 'name',
      header: t('cluster'),
      sortBy: ({ name }) => name,
      cell: ({ name, labels }) => (
        <Group gap="2px 6px">
          <Link href={links.cluster(name)} style={{ minWidth: 0, marginRight: 4 }}>
            <Truncated>{name}</Truncated>
          </Link>
          <Group gap={4} visibleFrom="sm" maw="100%">
            {labelTexts(labels).map((text) => (
              <Tag key={text}>{text}</Tag>
            ))}
          </Group>
        </Group>
      ),
    },
    {
      id: 'status',
      header: t('status'),
      sortBy: ({ status }) => status,
      cell: (cluster) => (
        <>
          <ClusterStatus cluster={cluster} />
          {detailed && (
            <Text size="xs" c="dimmed" maw={340} style={{ overflowWrap: 'anywhere' }}>
              {troubleOf(cluster, { besideStatus: true })}
            </Text>
          )}
        </>
      ),
    },
    {
      id: 'age',
      header: t('age'),
      secondary: true,
      sortBy: ({ observedAt }) => observedAt ?? '',
      cell: ({ observedAt }) => (
        <Text c="dimmed">{observedAt === null ? t('never') : <Time at={observedAt} />}</Text>
      ),
    },
    detailed && {
      id: 'version',
      header: t('version'),
      secondary: true,
      sortBy: ({ version }) => version ?? '',
      cell: ({ version }) => <Text c="dimmed">{version ?? '–'}</Text>,
    },
    count('nodeCount', (cluster) => links.nodes({ cluster })),
    count('taintedNodeCount', (cluster) => links.nodes({ cluster, tainted: true })),
    count('podCount'),
  ];
  return (
    <DataTable
      stacked={detailed && clusters.some((cluster) => troubleOf(cluster) !== null)}
      label={t('title')}
      columns={columns.filter((column) => column !== false)}
      rows={clusters}
      rowKey={({ name }) => name}
    />
  );
}
