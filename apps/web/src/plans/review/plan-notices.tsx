import { Button } from '@mantine/core';
import type { Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Notice } from '../../kit/notice';
import { Time } from '../../kit/time';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';
import { MadeUpPlan } from '../../sample/made-up-notices';
import { PlanButton } from '../plan-button';
import { ExtendDialog } from './expiry-dialog';
import { failedToStart } from './start';

const namesShown = 5;

/** Why it stopped, what undid it, when it expires, and which nodes it misses. */
export function PlanNotices({ plan }: { readonly plan: Plan }): ReactNode {
  const t = useTranslations('planReview');
  const sentence = useReason();
  const [extending, setExtending] = useState(false);
  const { outcome, status, state, revertedBy, expiresAt, lateMatches, actions } = plan;
  // The approval's own notice says so, with the comment.
  const rejected = plan.approval?.decision === 'rejected';
  const inLead = failedToStart(plan) || (plan.rolling !== null && plan.appliedAt !== null);
  const names = lateMatches.slice(0, namesShown).map(({ cluster, name }) => `${name} (${cluster})`);
  if (lateMatches.length > namesShown) names.push('…');
  return (
    <>
      {revertedBy && (
        <Notice
          tone={state === 'partly_reverted' ? 'warn' : 'neutral'}
          action={
            <Button component={Link} href={links.plan(revertedBy.planId)} size="compact-xs" variant="default">
              {t(revertedBy.origin === 'expiry' ? 'openExpiry' : 'openRevert')}
            </Button>
          }
        >
          {t.rich('revertedAt', { origin: revertedBy.origin, time: () => <Time at={revertedBy.at} exact /> })}{' '}
          {state === 'partly_reverted' && t('leftSome')}
        </Notice>
      )}
      {plan.sample && <MadeUpPlan />}
      {outcome && !rejected && !inLead && (
        <Notice tone={status === 'cancelled' ? 'neutral' : 'warn'}>{sentence(outcome)}</Notice>
      )}
      {expiresAt !== null && actions.some(({ name }) => name === 'extend') && (
        <Notice
          tone={state === 'expired' ? 'warn' : 'info'}
          action={
            <PlanButton plan={plan} name="extend" size="compact-xs" onClick={() => setExtending(true)} />
          }
        >
          {t.rich(state === 'expired' ? 'expiredAt' : plan.expiryProblem ? 'dueAt' : 'undoneAt', {
            time: () => <Time at={expiresAt} exact />,
          })}
          {extending && (
            <ExtendDialog
              id={plan.id}
              from={expiresAt}
              seen={plan.updatedAt}
              onClose={() => setExtending(false)}
            />
          )}
        </Notice>
      )}
      {lateMatches.length > 0 && (
        <Notice>{t('lateMatches', { count: lateMatches.length, names: names.join(', ') })}</Notice>
      )}
    </>
  );
}
