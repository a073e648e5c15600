import { listNodes, type Cluster } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { nodeTopics } from '../api/use-pools';
import { Notice } from '../kit/notice';

/** A label can be set before the first node is read, and nodes can lose it. */
export function UnusedPoolLabel({ cluster }: { readonly cluster: Cluster }): ReactNode {
  const t = useTranslations('clusters');
  const label = cluster.settings.poolLabel;
  const enabled = label !== null && cluster.nodeCount > 0;
  const { data } = useOperation(
    listNodes,
    { cluster: cluster.name, pooled: true, limit: 1 },
    { topics: nodeTopics, enabled },
  );
  if (!enabled || data?.total !== 0 || data.missing.length > 0) return null;
  return <Notice tone="warn">{t('poolLabelUnused', { label })}</Notice>;
}
