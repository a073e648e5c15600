import { Text } from '@mantine/core';
import type { DatedTaint, NodeView } from '@taintdeck/contract';
import { formatTaint } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { TaintChip } from '../kit/chips';
import { DataTable, type Column } from '../kit/data-table';
import { Meaning } from '../taint/meaning';
import { Since } from '../taint/since';
import { taintColumnWidth } from '../taint/taint-width';

export function NodeTaints({ node: { taints } }: { readonly node: NodeView }): ReactNode {
  const t = useTranslations('taint');
  const none = useTranslations('node')('noTaints');
  if (taints.length === 0) return <Text c="dimmed">{none}</Text>;
  const columns: Column<DatedTaint>[] = [
    {
      id: 'taint',
      header: t('taint'),
      width: taintColumnWidth(taints),
      cell: (taint) => <TaintChip taint={taint} wrap linked />,
    },
    { id: 'meaning', header: t('meaning'), cell: (taint) => <Meaning taint={taint} /> },
    {
      id: 'since',
      header: t('since'),
      secondary: true,
      align: 'right',
      cell: (taint) => <Since taint={taint} />,
    },
  ];
  return <DataTable stacked label={t('taints')} columns={columns} rows={taints} rowKey={formatTaint} />;
}
