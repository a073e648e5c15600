import { resumePlan, type Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { PlanButton } from '../plan-button';
import { isPausedAt } from './batches';
import { useChosenNode } from './use-chosen-node';

export function PausedActions({ plan }: { readonly plan: Plan }): ReactNode {
  const t = useTranslations('planRun');
  const resume = useAction(resumePlan);
  const [, choose] = useChosenNode(plan);
  const { id, run, steps, outcome } = plan;
  const stalled = steps.find((step) => isPausedAt(step, run));
  const nodeIsDown = outcome?.params.causeCode === 'rolling_node_down';
  const resuming = (allowNodesDown?: true): { loading: boolean; onClick: () => void } => ({
    loading: resume.isPending && resume.variables.body?.allowNodesDown === allowNodesDown,
    onClick: () => resume.mutate({ params: { id }, body: { allowNodesDown } }),
  });
  return (
    <>
      <PlanButton plan={plan} name="resume" variant="filled" {...resuming()} />
      {nodeIsDown && (
        <PlanButton plan={plan} name="resume" {...resuming(true)}>
          {t('resumeAnyway')}
        </PlanButton>
      )}
      {stalled && (
        <PlanButton plan={plan} name="skip" onClick={() => choose(stalled)}>
          {t('skipThat')}
        </PlanButton>
      )}
    </>
  );
}
