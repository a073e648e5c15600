'use client';

import { Divider } from '@mantine/core';
import { IconChecklist } from '@tabler/icons-react';
import type { Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useActorLabel } from '../../i18n/use-actor-label';
import { ClusterNotice } from '../../kit/cluster-notice';
import { Notice } from '../../kit/notice';
import { Page } from '../../kit/page';
import { QueryBoundary } from '../../kit/query-boundary';
import { EmptyState } from '../../kit/states';
import { Time } from '../../kit/time';
import { links } from '../../navigation/links';
import { useUrlState } from '../../navigation/use-url-state';
import { PlanButton } from '../plan-button';
import { PlanStatus } from '../plan-status';
import { ImpactLead } from '../preview/impact-lead';
import { PreviewDetails } from '../preview/preview-details';
import { Rehearsal } from '../rolling/rehearsal';
import { RunLead } from '../rolling/run-lead';
import { RunScreen } from '../rolling/run-screen';
import { Approval } from './approval';
import { GrownHarm } from './grown-harm';
import { LateExpiry } from './late-expiry';
import { MissingConsent } from './missing-consent';
import { PlanError } from './plan-error';
import { PlanFacts } from './plan-facts';
import { PlanGist } from './plan-gist';
import { PlanNotices } from './plan-notices';
import { PlanProgress } from './plan-progress';
import { StartNotice } from './start-notice';
import { useFollowedPlan } from './use-followed-plan';
import { usePlanControls } from './use-plan-controls';

const longestTitle = 120;

export function PlanPage(): ReactNode {
  const t = useTranslations('planReview');
  const plans = useTranslations('plans');
  const [{ id }] = useUrlState({ id: '' });
  const { query, isCurrent } = useFollowedPlan(id);
  const parents = [{ label: plans('title'), href: links.plans() }];
  const boundary = (children: ReactNode): ReactNode => (
    <QueryBoundary query={query}>{() => children}</QueryBoundary>
  );
  if (query.data)
    return <Review key={id} plan={query.data} isCurrent={isCurrent} parents={parents} boundary={boundary} />;
  return (
    <Page title={plans('plan')} parents={parents}>
      {id === '' ? <EmptyState icon={IconChecklist} title={t('noId')} /> : boundary(null)}
    </Page>
  );
}

interface ReviewProps {
  readonly plan: Plan;
  readonly isCurrent: boolean;
  readonly parents: readonly { readonly label: string; readonly href: string }[];
  readonly boundary: (children: ReactNode) => ReactNode;
}

function Review({ plan, isCurrent, parents, boundary }: ReviewProps): ReactNode {
  const t = useTranslations('planReview');
  const actorLabel = useActorLabel();
  const preview = useTranslations('planPreview');
  const controls = usePlanControls(plan);
  const { reason, author, createdAt, clusters, appliedAt, evicted, rolling } = plan;
  const hasRolled = rolling !== null && appliedAt !== null;
  // While it rolls, who is down is told above, and most workloads have yet to move.
  const aftermath = plan.run ? [] : plan.aftermath;
  const result = appliedAt !== null && <ImpactLead impact={plan.impact} aftermath={aftermath} />;
  // Until then, and where steps were left undone, how far it has come is the answer.
  const hasEnded = plan.status === 'applied' && !rolling;
  const mayFence = appliedAt === null && !plan.fenceFirst && plan.origin === 'edit';
  return (
    <Page
      title={reason.length > longestTitle ? `${reason.slice(0, longestTitle)}…` : reason}
      parents={parents}
      status={
        <span role="status" aria-label={t('status')}>
          <PlanStatus status={plan.state} pill />
        </span>
      }
      description={t.rich('byline', {
        name: actorLabel(author),
        clusters: clusters.join(', '),
        time: () => <Time at={createdAt} />,
      })}
      actions={controls.buttons}
    >
      {boundary(
        <>
          <LateExpiry plan={plan} />
          <PlanGist plan={plan} />
          <StartNotice plan={plan} />
          {hasRolled && <RunLead plan={plan} />}
          <PlanError error={controls.error} />
          {plan.finishedAt === null && <ClusterNotice clusters={clusters} />}
          <PlanNotices plan={plan} />
          <GrownHarm plan={plan} />
          {appliedAt === null && <ImpactLead impact={plan.impact} rolls={rolling !== null} />}
          {hasEnded && result}
          {appliedAt === null && !rolling && (plan.maxEvictions ?? 0) > plan.impact.counts.evictions && (
            <Notice tone="warn">{t('mayEvictMore', { count: plan.maxEvictions ?? 0 })}</Notice>
          )}
          {hasRolled && <RunScreen plan={plan} isCurrent={isCurrent} />}
          {hasRolled && <Divider mt="md" label={t('prediction')} labelPosition="left" />}
          <Approval plan={plan} />
          <MissingConsent plan={plan} onGive={(consent) => controls.previewAgain({ consent })} />
          {appliedAt !== null && !rolling && <PlanProgress plan={plan} />}
          {!hasEnded && result}
          <PreviewDetails
            preview={plan}
            reverses={['revert', 'expiry', 'undo'].includes(plan.origin)}
            consentOffered={plan.finishedAt === null}
            rehearsal={rolling && !hasRolled && <Rehearsal preview={plan} batch={rolling.batch} />}
            outcome={appliedAt === null ? undefined : { appliedAt, evicted }}
            fence={
              mayFence && (
                <PlanButton
                  plan={plan}
                  name="refresh"
                  onClick={() => controls.previewAgain({ fenceFirst: true })}
                >
                  {preview('fence')}
                </PlanButton>
              )
            }
          />
          <PlanFacts plan={plan} />
        </>,
      )}
    </Page>
  );
}
