import { Text } from '@mantine/core';
import type { Change } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Facts } from '../kit/page';
import { qualifiedName } from '../kit/qualified-name';
import { useExactTime } from '../kit/time';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useActorName } from './change-parts';

export function ChangeFacts({ change }: { readonly change: Change }): ReactNode {
  const t = useTranslations('history');
  const exact = useExactTime();
  const actorName = useActorName();
  const { at, earliestAt, type, cluster, subject, pool, actor, fieldManager, planId, reason, approver } =
    change;
  const hinted = (value: ReactNode, hint: string): ReactNode => (
    <>
      {value}
      <Text size="xs" c="dimmed">
        {hint}
      </Text>
    </>
  );
  const when =
    earliestAt === null
      ? exact(at)
      : t(type === 'gap' ? 'fromTo' : 'between', { from: exact(earliestAt), to: exact(at) });
  const { audit } = change;
  const others = audit?.otherUsers.join(', ') ?? '';
  const known = audit ? (audit.uncertain ? 'uncertain' : 'audited') : 'unnamed';
  const source = actor.type === 'user' || actor.type === 'token' ? actor.type : 'system';
  return (
    <Facts
      facts={[
        [t('facts.when'), hinted(when, [earliestAt, at].filter(Boolean).join(' – '))],
        [
          t('facts.who'),
          hinted(actorName(change), actor.type === 'external' ? t(`facts.${known}`) : t(`sources.${source}`)),
        ],
        others !== '' && [t('facts.otherUsers'), others],
        audit?.impersonatedUser != null && [t('facts.impersonated'), audit.impersonatedUser],
        audit?.userAgent != null && [t('facts.userAgent'), audit.userAgent],
        reason !== null && [t('facts.reason'), reason],
        approver !== null && [t('facts.approver'), approver],
        planId !== null && [t('facts.plan'), <Link href={links.plan(planId)}>{t('facts.openPlan')}</Link>],
        fieldManager !== null && [
          t('facts.fieldManager'),
          hinted(<code>{fieldManager}</code>, t('facts.fieldManagerHint')),
        ],
        subject.kind !== 'Cluster' && [
          subject.kind === 'Node' ? t('filters.node') : subject.kind,
          <Link href={links.subject(cluster, subject)}>{qualifiedName(subject)}</Link>,
        ],
        pool !== null && [t('filters.pool'), <Link href={links.history({ cluster, pool })}>{pool}</Link>],
        [t('cluster'), <Link href={links.cluster(cluster)}>{cluster}</Link>],
        [t('facts.record'), t('facts.sequence', { sequence: change.sequence })],
      ]}
    />
  );
}
