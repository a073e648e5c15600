import { Divider, Group, Stack, Text, Title } from '@mantine/core';
import type { Node, Pool } from '@taintdeck/contract';
import { formatTaint, type Taint } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { TaintChip, TaintList } from '../kit/chips';
import { CodeBlock } from '../kit/code-block';
import { TaintDiff } from '../kit/list-diff';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { Meaning } from '../taint/meaning';
import { totalOf, type Row } from './row-layout';
import { usualTaints } from './taint-columns';

interface RowPanelProps {
  readonly row: Row;
  readonly node: Node | undefined;
  readonly column: Taint;
  readonly wholeOf: (pool: Pool) => Pool | undefined;
}

/** All of a row's taints, wherever their columns are, and what the chosen column means. */
export function RowPanel({ row, node, column, wholeOf }: RowPanelProps): ReactNode {
  const t = useTranslations('nodes');
  return (
    <div>
      {row.type === 'cluster' && <PoolTaints title={row.cluster} pools={row.pools} />}
      {row.type === 'pool' && (
        <PoolTaints title={`${row.pool.name ?? t('noPool')} · ${row.pool.cluster}`} pools={[row.pool]} />
      )}
      {row.type === 'node' && node && <NodeTaints node={node} pool={wholeOf(row.pool)} />}
      <Divider my="sm" />
      <Stack gap={6} align="flex-start">
        <Title order={3}>{t('thisColumn')}</Title>
        <TaintChip taint={column} wrap linked />
        <Meaning taint={column} />
      </Stack>
    </div>
  );
}

function PoolTaints({
  title,
  pools,
}: {
  readonly title: string;
  readonly pools: readonly Pool[];
}): ReactNode {
  const t = useTranslations('nodes');
  const total = totalOf(pools, 'nodeCount');
  const counts = new Map<string, { taint: Taint; count: number }>();
  for (const { taint, nodeCount } of pools.flatMap(({ taints }) => taints)) {
    counts.set(formatTaint(taint), {
      taint,
      count: nodeCount + (counts.get(formatTaint(taint))?.count ?? 0),
    });
  }
  return (
    <>
      <Title order={2} mb="xs">
        {title}
      </Title>
      <Stack gap={6}>
        {[...counts].map(([text, { taint, count }]) => (
          <Group key={text} justify="space-between" wrap="nowrap" gap="xs">
            <TaintChip taint={taint} wrap linked />
            <Text size="xs" c="dimmed" flex="none">
              {t('someNodes', { count, total })}
            </Text>
          </Group>
        ))}
        {counts.size === 0 && <TaintList taints={[]} />}
      </Stack>
    </>
  );
}

function NodeTaints({ node, pool }: { readonly node: Node; readonly pool: Pool | undefined }): ReactNode {
  const t = useTranslations('nodes');
  const labels = Object.entries(node.labels).map(([key, value]) => `${key}=${value}`);
  return (
    <>
      <Title order={2} mb="xs">
        <Link href={links.node(node.cluster, node.name)}>{node.name}</Link>
      </Title>
      <Stack gap={6}>
        {node.odd && pool ? (
          <>
            <Text c="dimmed">{t('comparedWithPool')}</Text>
            <TaintDiff before={usualTaints(pool)} after={node.taints} />
          </>
        ) : (
          <TaintList taints={node.taints} wrap linked />
        )}
        <Title order={3} mt="xs">
          {t('labels')}
        </Title>
        <CodeBlock label={t('labels')} code={labels.sort().join('\n')} maxHeight={140} />
      </Stack>
    </>
  );
}
