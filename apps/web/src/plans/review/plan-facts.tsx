import { Group } from '@mantine/core';
import type { Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useActorLabel } from '../../i18n/use-actor-label';
import { isKeyOf } from '../../kit/is-key-of';
import { Facts, Panel } from '../../kit/page';
import { useExactTime } from '../../kit/time';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';
import { en as words } from '../messages.en';
import { PlanStatus } from '../plan-status';
import { en } from './messages.en';

export function PlanFacts({ plan }: { readonly plan: Plan }): ReactNode {
  const t = useTranslations('planReview');
  const actorLabel = useActorLabel();
  const origins = useTranslations('plans.origins');
  const exactly = useExactTime();
  const {
    appliedAt,
    appliedBy,
    finishedAt,
    expiresAt,
    expiry,
    sourcePlanId,
    sourceChangeId,
    linkedPlans,
    waveCount,
  } = plan;
  const joined = (...parts: (string | false | null | undefined)[]): string =>
    parts.filter(Boolean).join(' · ');
  const source =
    sourceChangeId === null ? (
      sourcePlanId !== null && <Link href={links.plan(sourcePlanId)}>{t('earlierPlan')}</Link>
    ) : (
      <Link href={links.change(sourceChangeId)}>{t('earlierChange')}</Link>
    );
  const linked = linkedPlans.map(({ id, origin, status }) => (
    <Group key={id} gap="xs">
      <Link href={links.plan(id)}>{isKeyOf(words.origins, origin) ? origins(origin) : origin}</Link>
      <PlanStatus status={status} />
    </Group>
  ));
  return (
    <Panel title={t('details')}>
      <Facts
        facts={[
          [t('facts.reason'), plan.reason],
          [t('facts.made'), joined(actorLabel(plan.author), exactly(plan.createdAt))],
          appliedAt !== null && [
            t('facts.applied'),
            joined(appliedBy ? actorLabel(appliedBy) : undefined, exactly(appliedAt)),
          ],
          finishedAt !== null && [t('facts.finished'), exactly(finishedAt)],
          [
            t('facts.method'),
            joined(
              t(plan.strategy === 'drain' ? 'drain' : 'direct'),
              plan.fenceFirst && t('fenced'),
              waveCount > 1 && t('waves', { count: waveCount }),
              plan.maxEvictions !== null && t('upTo', { count: plan.maxEvictions }),
            ),
          ],
          expiresAt !== null && [
            t('facts.expiry'),
            joined(
              exactly(expiresAt),
              expiry && isKeyOf(en.expiry, expiry.status) && t(`expiry.${expiry.status}`),
            ),
          ],
          source !== false && [t('facts.source'), source],
          linked.length > 0 && [t('facts.linked'), linked],
          [t('facts.id'), <code key="id">{plan.id}</code>],
        ]}
      />
    </Panel>
  );
}
