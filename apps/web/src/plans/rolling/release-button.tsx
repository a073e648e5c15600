import { releaseNode, type Plan, type PlanStep } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { PlanButton } from '../plan-button';

export function ReleaseButton({ plan, step }: { readonly plan: Plan; readonly step: PlanStep }): ReactNode {
  const t = useTranslations('planRun.node');
  const release = useAction(releaseNode);
  const [cluster, node] = [step.cluster, step.subject.name];
  return (
    step.phase === 'out' && (
      <PlanButton
        plan={plan}
        name="release"
        variant={plan.rolling?.until === 'released' ? 'filled' : 'default'}
        aria-label={t('release', { node })}
        loading={release.isPending}
        onClick={() => release.mutate({ params: { id: plan.id }, body: { cluster, node } })}
      />
    )
  );
}
