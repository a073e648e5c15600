import { Text } from '@mantine/core';
import type { DatedTaint } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Time } from '../kit/time';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';

/** When a node got a taint, leading to the change that brought it. */
export function Since({ taint: { since, sinceExact, changeId } }: { readonly taint: DatedTaint }): ReactNode {
  const t = useTranslations('taint');
  if (since === null) return <Text c="dimmed">{t('sinceUnknown')}</Text>;
  const time = (): ReactNode =>
    changeId === null ? (
      <Time at={since} />
    ) : (
      <Link href={links.change(changeId)}>
        <Time at={since} />
      </Link>
    );
  return <span>{sinceExact ? time() : t.rich('orEarlier', { time })}</span>;
}
