import { Text } from '@mantine/core';
import { IconDoorExit, IconLock, IconLockOpen, IconPlugConnectedX } from '@tabler/icons-react';
import { brokeGlass, describeChange, listsOf, textsOf, type Change } from '@taintdeck/contract';
import { sameValue } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useActorLabel } from '../i18n/use-actor-label';
import { useReason } from '../i18n/use-reason';
import { isKeyOf } from '../kit/is-key-of';
import { TaintDiff, TextDiff, TolerationDiff } from '../kit/list-diff';
import { qualifiedName } from '../kit/qualified-name';
import { Status } from '../kit/status';
import { Truncated } from '../kit/truncated';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { en } from './messages.en';

interface PartProps {
  readonly change: Change;
}

/** A second line, cut to fit. */
export function Aside({ parts }: { readonly parts: readonly (string | null | false)[] }): ReactNode {
  return (
    <Text component="div" size="xs" c="dimmed">
      <Truncated>{parts.filter(Boolean).join(' · ')}</Truncated>
    </Text>
  );
}

export function useTypeName(): (type: string) => string {
  const t = useTranslations('history.types');
  return (type) => (isKeyOf(en.types, type) ? t(type) : type);
}

export function Where({ change: { cluster, subject, pool } }: PartProps): ReactNode {
  const t = useTranslations('history');
  return (
    <>
      <Link href={links.subject(cluster, subject)}>
        <Truncated>{qualifiedName(subject)}</Truncated>
      </Link>
      <Aside parts={subject.kind === 'Cluster' ? [t('cluster')] : [cluster, pool ?? subject.kind]} />
    </>
  );
}

export function ListsDiff({ change, compact }: PartProps & { readonly compact?: boolean }): ReactNode {
  const { taints, tolerations } = listsOf(change);
  if (taints) return <TaintDiff {...taints} compact={compact} />;
  if (tolerations) return <TolerationDiff {...tolerations} compact={compact} />;
  const texts = textsOf(change);
  return texts && <TextDiff {...texts} compact={compact} />;
}

export function What({ change }: PartProps): ReactNode {
  const t = useTranslations('history');
  const typeName = useTypeName();
  const sentence = useReason();
  const { type, after, cause } = change;
  if (type === 'taints' || type === 'tolerations') return <ListsDiff change={change} compact />;
  if (type === 'cordon') {
    return (
      <Status tone={after === true ? 'warn' : 'neutral'} icon={after === true ? IconLock : IconLockOpen}>
        {t(after === true ? 'cordoned' : 'uncordoned')}
      </Status>
    );
  }
  if (type === 'gap') {
    return (
      <>
        <Status tone="warn" icon={IconPlugConnectedX}>
          {typeName(type)}
        </Status>
        {cause && <span>{sentence(cause)}</span>}
      </>
    );
  }
  const { added, removed } = describeChange(change);
  const withLists =
    ['labels', 'selectors', 'node-added', 'node-recreated'].includes(type) &&
    added.length + removed.length > 0;
  return (
    <>
      <span>{typeName(type)}</span>
      {withLists && <ListsDiff change={change} compact />}
    </>
  );
}

export function Evicted({
  count,
  unknown,
}: {
  readonly count: number;
  readonly unknown: boolean;
}): ReactNode {
  const t = useTranslations('history');
  if (count === 0 && unknown) return <Status tone="warn">{t('evictionsUnknown')}</Status>;
  return (
    count > 0 && (
      <Status tone="bad" icon={IconDoorExit}>
        {t('evicted', { count })}
      </Status>
    )
  );
}

export function useActorName(): (change: Change) => string {
  const t = useTranslations('history');
  const actorLabel = useActorLabel();
  return ({ actor: { type, name, owner }, audit }) => {
    if (name === null || type === 'system') return t(type === 'system' ? 'system' : 'outside');
    return audit?.uncertain ? t('probably', { name }) : actorLabel({ type, name, owner });
  };
}

/** A field manager is whatever the writer called itself, so it is never put where a name would be. */
export function Who({ change }: PartProps): ReactNode {
  const t = useTranslations('history');
  const actorLabel = useActorLabel();
  const { actor, author, approvedBy, planId, reason, fieldManager, unconfirmedPlanId } = change;
  const name = <Truncated>{useActorName()(change)}</Truncated>;
  const sample = useTranslations('sample');
  const madeUp = change.sample && sample('madeUp');
  if (planId !== null) {
    return (
      <>
        <Link href={links.plan(planId)}>{name}</Link>
        <Aside parts={[madeUp, reason]} />
        {author && !sameValue(author, actor) && (
          <Aside parts={[t('writtenBy', { author: actorLabel(author) })]} />
        )}
        {approvedBy && (
          <Aside
            parts={[
              t(brokeGlass(change) ? 'glassBrokenBy' : 'approvedBy', { approver: actorLabel(approvedBy) }),
            ]}
          />
        )}
      </>
    );
  }
  const audited = actor.type === 'external' && actor.name !== null;
  return (
    <>
      <Text component="div" inherit c={audited ? undefined : 'dimmed'} fw={audited ? 500 : undefined}>
        {name}
      </Text>
      <Aside parts={[madeUp, audited && t('outside'), fieldManager !== null && t('via', { fieldManager })]} />
      {unconfirmedPlanId !== null && <Link href={links.plan(unconfirmedPlanId)}>{t('perhapsPlan')}</Link>}
    </>
  );
}
