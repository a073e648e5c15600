import { Text } from '@mantine/core';
import { applyPlan, cancelPlan, pausePlan, retryPlan, revertPlan, type Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { queryClient } from '../../api/client';
import { useAction } from '../../api/use-action';
import { ConfirmDialog } from '../../kit/dialog';
import { useExactTime, useNow } from '../../kit/time';
import { useNavigate } from '../../navigation/link';
import { links } from '../../navigation/links';
import { HarmSummary } from '../harm-summary';
import { isHeld } from '../node-phase';
import { PlanButton } from '../plan-button';
import { changesSomething } from '../preview/step-groups';
import { RollingTerms } from '../rolling/rolling-terms';
import { failedToStart, wouldSchedule } from './start';
import { useFreshPreview, type PreviewChanges } from './use-fresh-preview';

interface PlanControls {
  readonly buttons: ReactNode;
  /** Of the last action. */
  readonly error: Error | null;
  readonly previewAgain: (changes: PreviewChanges) => void;
}

/** Where pods cannot be read, an evacuation or any change that leaves a NoExecute taint in play may delete some. */
function mayEvict({ impact, maxEvictions, steps, omitted, strategy }: Plan): boolean {
  if ((maxEvictions ?? impact.counts.evictions) > 0) return true;
  if (impact.complete) return false;
  return (
    strategy === 'evacuate' ||
    omitted.length > 0 ||
    steps.some(
      (step) =>
        changesSomething(step) &&
        (step.subject.kind !== 'Node' || step.after.some(({ effect }) => effect === 'NoExecute')),
    )
  );
}

export function usePlanControls(plan: Plan): PlanControls {
  const t = useTranslations('planReview');
  const navigate = useNavigate();
  const exactly = useExactTime();
  const now = useNow();
  const [asking, setAsking] = useState<'apply' | 'retry' | 'cancel' | null>(null);
  const [error, setError] = useState<Error | null>(null);
  const settle = (failure: Error | null): void => {
    setAsking(null);
    setError(failure);
    // A refusal can change the plan, as when it has gone stale.
    if (failure) void queryClient.invalidateQueries();
  };
  const inline = { inlineError: true };
  const start = { apply: useAction(applyPlan, inline), retry: useAction(retryPlan, inline) };
  const cancel = useAction(cancelPlan, inline);
  const pause = useAction(pausePlan, inline);
  const revert = useAction(revertPlan, { ...inline, onSuccess: ({ id }) => navigate(links.plan(id)) });
  const fresh = useFreshPreview(plan, settle);

  const params = { id: plan.id };
  const settled = { onSettled: (_plan: unknown, failure: Error | null) => settle(failure) };
  const evicts = mayEvict(plan);
  const { evictions, neverReturn } = plan.impact.counts;
  const most = plan.maxEvictions ?? evictions;
  const givesBack = plan.run !== null && plan.appliedAt !== null;
  // A retry drops the start time, and keeps the window.
  const waits = { apply: wouldSchedule(plan, now), retry: wouldSchedule({ ...plan, startAt: null }, now) };
  const labels = {
    apply: t(waits.apply ? 'schedule' : 'actions.apply'),
    retry: t(waits.retry ? 'schedule' : failedToStart(plan) ? 'startNow' : 'actions.retry'),
  };

  const buttons = (
    <>
      <PlanButton
        plan={plan}
        name="cancel"
        loading={cancel.isPending}
        onClick={() => (givesBack ? setAsking('cancel') : cancel.mutate({ params }, settled))}
      >
        {givesBack ? t('recall.button') : undefined}
      </PlanButton>
      <PlanButton
        plan={plan}
        name="pause"
        variant={plan.status === 'paused' ? 'default' : 'filled'}
        loading={pause.isPending}
        onClick={() => pause.mutate({ params }, settled)}
      >
        {plan.status === 'paused' ? t('keepOut') : undefined}
      </PlanButton>
      <PlanButton
        plan={plan}
        name="revert"
        loading={revert.isPending}
        onClick={() => revert.mutate({ params, body: {} }, settled)}
      />
      <PlanButton
        plan={plan}
        name="refresh"
        variant={['stale', 'expired', 'start_passed'].includes(plan.state) ? 'filled' : 'default'}
        loading={fresh.isPending}
        onClick={() => fresh.begin()}
      />
      {(['retry', 'apply'] as const).map((name) => (
        <PlanButton
          key={name}
          plan={plan}
          name={name}
          variant="filled"
          color={evicts ? 'red' : undefined}
          loading={start[name].isPending}
          onClick={() => (evicts ? setAsking(name) : start[name].mutate({ params }, settled))}
        >
          {labels[name]}
        </PlanButton>
      ))}
      {(asking === 'apply' || asking === 'retry') && (
        <ConfirmDialog
          opened
          danger
          title={t(evictions > 0 ? 'confirmTitle' : 'confirmUnknownTitle')}
          confirmLabel={labels[asking]}
          typed={t('confirmWord', { count: String(most || '') }).trim()}
          action={{ ...start[asking], error: null }}
          onConfirm={() => start[asking].mutate({ params }, settled)}
          onClose={() => setAsking(null)}
        >
          <HarmSummary impact={plan.impact} />
          {plan.rolling && <RollingTerms rolling={plan.rolling} />}
          {waits[asking] && (
            <Text>
              {t('start.unattended', {
                when:
                  asking === 'retry' || plan.startAt === null
                    ? 'window'
                    : plan.rolling?.window
                      ? 'both'
                      : 'time',
                time: plan.startAt === null ? '' : exactly(plan.startAt),
              })}
            </Text>
          )}
          <Text>
            {most > evictions && <b>{t('mayEvictMore', { count: most })} </b>}
            {neverReturn > 0 && <b>{t('neverReturn', { count: neverReturn })} </b>}
            {t(plan.rolling ? 'confirmRolling' : 'confirmText')}
          </Text>
        </ConfirmDialog>
      )}
      {asking === 'cancel' && (
        <ConfirmDialog
          opened
          danger
          title={t('recall.title')}
          confirmLabel={t('recall.confirm')}
          closeLabel={t('recall.keep')}
          action={{ ...cancel, error: null }}
          onConfirm={() => cancel.mutate({ params }, settled)}
          onClose={() => setAsking(null)}
        >
          <Text>{t('recall.text', { held: plan.steps.filter(isHeld).length })}</Text>
        </ConfirmDialog>
      )}
      {fresh.dialog}
    </>
  );
  return { buttons, error, previewAgain: fresh.begin };
}
