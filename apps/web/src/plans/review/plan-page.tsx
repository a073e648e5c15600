'use client';

import { IconChecklist } from '@tabler/icons-react';
import { getPlan, type Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../../api/use-operation';
import { useActorLabel } from '../../i18n/use-actor-label';
import { ClusterNotice } from '../../kit/cluster-notice';
import { Notice } from '../../kit/notice';
import { Page } from '../../kit/page';
import { QueryBoundary } from '../../kit/query-boundary';
import { EmptyState } from '../../kit/states';
import { Time } from '../../kit/time';
import { links } from '../../navigation/links';
import { useUrlState } from '../../navigation/use-url-state';
import { PlanStatus } from '../plan-status';
import { ImpactLead } from '../preview/impact-lead';
import { PreviewDetails } from '../preview/preview-details';
import { Approval } from './approval';
import { GrownHarm } from './grown-harm';
import { LateExpiry } from './late-expiry';
import { PlanButton } from './plan-button';
import { PlanError } from './plan-error';
import { PlanFacts } from './plan-facts';
import { PlanGist } from './plan-gist';
import { PlanNotices } from './plan-notices';
import { PlanProgress } from './plan-progress';
import { usePlanControls } from './use-plan-controls';

const longestTitle = 120;

export function PlanPage(): ReactNode {
  const t = useTranslations('planReview');
  const plans = useTranslations('plans');
  const [{ id }] = useUrlState({ id: '' });
  const query = useOperation(getPlan, { id }, { topics: ['plans', 'changes'], enabled: id !== '' });
  const parents = [{ label: plans('title'), href: links.plans() }];
  const boundary = (children: ReactNode): ReactNode => (
    <QueryBoundary query={query}>{() => children}</QueryBoundary>
  );
  if (query.data) return <Review key={id} plan={query.data} parents={parents} boundary={boundary} />;
  return (
    <Page title={plans('plan')} parents={parents}>
      {id === '' ? <EmptyState icon={IconChecklist} title={t('noId')} /> : boundary(null)}
    </Page>
  );
}

interface ReviewProps {
  readonly plan: Plan;
  readonly parents: readonly { readonly label: string; readonly href: string }[];
  readonly boundary: (children: ReactNode) => ReactNode;
}

function Review({ plan, parents, boundary }: ReviewProps): ReactNode {
  const t = useTranslations('planReview');
  const actorLabel = useActorLabel();
  const preview = useTranslations('planPreview');
  const controls = usePlanControls(plan);
  const { reason, status, author, createdAt, clusters, appliedAt, evicted, aftermath } = plan;
  const mayFence = appliedAt === null && !plan.fenceFirst && plan.origin === 'edit';
  return (
    <Page
      title={reason.length > longestTitle ? `${reason.slice(0, longestTitle)}…` : reason}
      parents={parents}
      status={
        <span role="status" aria-label={t('status')}>
          <PlanStatus status={status} pill />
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
          {appliedAt === null && <ImpactLead impact={plan.impact} />}
          {appliedAt === null && (plan.maxEvictions ?? 0) > plan.impact.counts.evictions && (
            <Notice tone="warn">{t('mayEvictMore', { count: plan.maxEvictions ?? 0 })}</Notice>
          )}
          <PlanError error={controls.error} />
          {plan.finishedAt === null && <ClusterNotice clusters={clusters} />}
          <PlanNotices plan={plan} />
          <GrownHarm plan={plan} />
          <Approval plan={plan} />
          {appliedAt !== null && <PlanProgress plan={plan} />}
          {appliedAt !== null && <ImpactLead impact={plan.impact} aftermath={plan.aftermath} />}
          <PreviewDetails
            preview={plan}
            outcome={appliedAt === null ? undefined : { appliedAt, evicted, aftermath }}
            fence={
              mayFence && (
                <PlanButton plan={plan} name="refresh" onClick={controls.fence}>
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
