import type { NodeView } from '@taintdeck/contract';
import { isFinished } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { isLeaving } from './pod-fate';

export function NodeSummary({ node: { taints, pods } }: { readonly node: NodeView }): ReactNode {
  const t = useTranslations('node.summary');
  const present = pods?.filter((pod) => !isFinished(pod) && !pod.terminating);
  const leaving = present?.filter(isLeaving).length ?? 0;
  return [
    t('taints', { count: taints.length }),
    present && t('pods', { count: present.length }),
    leaving > 0 && t('leaving', { count: leaving }),
  ]
    .filter(Boolean)
    .join(' · ');
}
