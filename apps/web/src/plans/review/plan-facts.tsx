import { Group } from '@mantine/core';
import type { Consent, Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useActorLabel } from '../../i18n/use-actor-label';
import { isKeyOf } from '../../kit/is-key-of';
import { Facts, Panel } from '../../kit/page';
import { useExactTime } from '../../kit/time';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';
import { useDuration } from '../../verdict/use-duration';
import { en as words } from '../messages.en';
import { PlanStatus } from '../plan-status';
import { en } from './messages.en';

export function PlanFacts({ plan }: { readonly plan: Plan }): ReactNode {
  const t = useTranslations('planReview');
  const actorLabel = useActorLabel();
  const origins = useTranslations('plans.origins');
  const consents = useTranslations('planPreview.consent.kinds');
  const duration = useDuration();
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
    strategy,
    rolling,
    startAt,
  } = plan;
  const given = (Object.keys(plan.consent) as (keyof Consent)[])
    .filter((name) => plan.consent[name])
    .map((name) => <div key={name}>{consents(name)}</div>);
  const joined = (...parts: (string | false | null | undefined)[]): string =>
    parts.filter(Boolean).join(' · ');
  const source =
    sourceChangeId === null ? (
      sourcePlanId !== null && <Link href={links.plan(sourcePlanId)}>{t('earlierPlan')}</Link>
    ) : (
      <Link href={links.change(sourceChangeId)}>{t('earlierChange')}</Link>
    );
  const linked = linkedPlans.map(({ id, origin, state }) => (
    <Group key={id} gap="xs">
      <Link href={links.plan(id)}>{isKeyOf(words.origins, origin) ? origins(origin) : origin}</Link>
      <PlanStatus status={state} />
    </Group>
  ));
  return (
    <Panel title={t('details')}>
      <Facts
        facts={[
          [t('facts.reason'), plan.reason],
          [t('facts.made'), joined(actorLabel(plan.author), exactly(plan.createdAt))],
          plan.poolRule !== null && [
            origins('rule'),
            <Link href={links.rules({ rule: plan.poolRule })}>{plan.poolRule}</Link>,
          ],
          startAt !== null && [t('facts.start'), exactly(startAt)],
          appliedAt !== null && [
            t('facts.applied'),
            joined(appliedBy ? actorLabel(appliedBy) : undefined, exactly(appliedAt)),
          ],
          finishedAt !== null && [t('facts.finished'), exactly(finishedAt)],
          [
            t('facts.method'),
            joined(
              t(strategy === 'drain' || strategy === 'evacuate' ? strategy : 'direct'),
              plan.fenceFirst && t('fenced'),
              rolling
                ? t('recovery', { duration: duration(rolling.recoveryTimeoutSeconds) })
                : waveCount > 1 && t('waves', { count: waveCount }),
              plan.maxEvictions !== null && t('upTo', { count: plan.maxEvictions }),
            ),
          ],
          given.length > 0 && [t('facts.consent'), given],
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
