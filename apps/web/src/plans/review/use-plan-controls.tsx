import { Text } from '@mantine/core';
import { applyPlan, cancelPlan, refreshPlan, retryPlan, revertPlan, type Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { queryClient } from '../../api/client';
import { useAction } from '../../api/use-action';
import { ConfirmDialog } from '../../kit/dialog';
import { useNow } from '../../kit/time';
import { useNavigate } from '../../navigation/link';
import { links } from '../../navigation/links';
import { HarmSummary } from '../harm-summary';
import { changesSomething } from '../preview/step-groups';
import { ExpiryDialog } from './expiry-dialog';
import { PlanButton } from './plan-button';

interface PlanControls {
  readonly buttons: ReactNode;
  /** Of the last action. */
  readonly error: Error | null;
  readonly fence: () => void;
}

/** Where pods cannot be read, any change that leaves a NoExecute taint in play may delete some. */
function mayEvict({ impact, maxEvictions, steps, omitted }: Plan): boolean {
  if ((maxEvictions ?? impact.counts.evictions) > 0) return true;
  if (impact.complete) return false;
  return (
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
  const now = useNow();
  const [asking, setAsking] = useState<'apply' | 'retry' | 'expiry' | null>(null);
  const [error, setError] = useState<Error | null>(null);
  const inline = { inlineError: true };
  const leadsOn = { ...inline, onSuccess: ({ id }: Plan) => navigate(links.plan(id)) };
  const start = { apply: useAction(applyPlan, inline), retry: useAction(retryPlan, inline) };
  const cancel = useAction(cancelPlan, inline);
  const revert = useAction(revertPlan, leadsOn);
  const refresh = useAction(refreshPlan, leadsOn);

  const params = { id: plan.id };
  const settled = {
    onSettled: (_plan: unknown, failure: Error | null) => {
      setAsking(null);
      setError(failure);
      // A refusal can change the plan, as when it has gone stale.
      if (failure) void queryClient.invalidateQueries();
    },
  };
  const previewAgain = (body = {}): void => refresh.mutate({ params, body }, settled);
  const expired = plan.expiresAt !== null && Date.parse(plan.expiresAt) <= now;
  const evicts = mayEvict(plan);
  const { evictions, neverReturn } = plan.impact.counts;
  const most = plan.maxEvictions ?? evictions;

  const buttons = (
    <>
      <PlanButton
        plan={plan}
        name="cancel"
        loading={cancel.isPending}
        onClick={() => cancel.mutate({ params }, settled)}
      />
      <PlanButton
        plan={plan}
        name="revert"
        loading={revert.isPending}
        onClick={() => revert.mutate({ params, body: {} }, settled)}
      />
      <PlanButton
        plan={plan}
        name="refresh"
        variant={plan.status === 'stale' ? 'filled' : 'default'}
        loading={refresh.isPending}
        onClick={() => (expired ? setAsking('expiry') : previewAgain())}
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
        />
      ))}
      {(asking === 'apply' || asking === 'retry') && (
        <ConfirmDialog
          opened
          danger
          title={t(evictions > 0 ? 'confirmTitle' : 'confirmUnknownTitle')}
          confirmLabel={t(`actions.${asking}`)}
          typed={t('confirmWord', { count: String(most || '') }).trim()}
          action={{ ...start[asking], error: null }}
          onConfirm={() => start[asking].mutate({ params }, settled)}
          onClose={() => setAsking(null)}
        >
          <HarmSummary impact={plan.impact} />
          <Text>
            {most > evictions && <b>{t('mayEvictMore', { count: most })} </b>}
            {neverReturn > 0 && <b>{t('neverReturn', { count: neverReturn })} </b>}
            {t('confirmText')}
          </Text>
        </ConfirmDialog>
      )}
      {asking === 'expiry' && (
        <ExpiryDialog
          title={t('refreshTitle')}
          confirmLabel={t('actions.refresh')}
          action={refresh}
          onConfirm={(expiresAt) => previewAgain({ expiresAt })}
          onClose={() => setAsking(null)}
        />
      )}
    </>
  );
  return { buttons, error, fence: () => previewAgain({ fenceFirst: true }) };
}
