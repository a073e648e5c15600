import { Anchor } from '@mantine/core';
import type { Cluster } from '@taintdeck/contract';
import { subjectKey, type Reason } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useClusters } from '../api/use-clusters';
import { useReason } from '../i18n/use-reason';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { Notice } from './notice';
import { useRelativeTime } from './time';

interface ClusterNoticeProps {
  /** The clusters that the view shows; the picker's unless given. */
  readonly clusters?: readonly string[];
  /** The clusters that a reply says it left out. */
  readonly missing?: readonly { readonly cluster: string; readonly reason: Reason }[];
}

const shownAtFirst = 3;

/** Names each cluster whose data is old, partial or absent, so that unknown never looks like empty. */
export function ClusterNotice({ clusters, missing = [] }: ClusterNoticeProps): ReactNode {
  const t = useTranslations('kit');
  const sentence = useReason();
  const troubleOf = useClusterTrouble();
  const scope = useScope();
  const [expanded, setExpanded] = useState(false);
  const names = clusters ?? scope.clusters;
  const lines = new Map(missing.map(({ cluster, reason }) => [cluster, sentence(reason)]));
  for (const cluster of useClusters().items) {
    const trouble =
      scope.at === undefined && (names?.includes(cluster.name) ?? true) ? troubleOf(cluster) : null;
    // The shell's banner already tells of a cluster that is not being recorded.
    if (trouble !== null && cluster.status !== 'not-recording') lines.set(cluster.name, trouble);
  }
  if (lines.size === 0) return null;
  return (
    <Notice tone="warn">
      {[...lines].slice(0, expanded ? undefined : shownAtFirst).map(([name, line]) => (
        <div key={name}>
          <Link href={links.cluster(name)}>{name}</Link> · {line}
        </div>
      ))}
      {!expanded && lines.size > shownAtFirst && (
        <Anchor component="button" onClick={() => setExpanded(true)}>
          {t('more', { count: lines.size - shownAtFirst })}
        </Anchor>
      )}
    </Notice>
  );
}

/** What is wrong with a cluster, with the age of its data; null when nothing is. */
export function useClusterTrouble(): (cluster: Cluster, how?: { besideStatus: boolean }) => string | null {
  const t = useTranslations('kit.trouble');
  const sentence = useReason();
  const ago = useRelativeTime();
  return ({ status, observedAt, error, unreadable, replaced, slow, setAside, sameAs }, how) => {
    const behind = status === 'unreachable' || status === 'syncing';
    const parts = [
      behind && !how?.besideStatus && t(status),
      behind && (observedAt === null ? t('noData') : t('dataFrom', { ago: ago(observedAt) })),
      error !== null && sentence(error),
      slow && t('slow'),
      replaced && t('replaced'),
      sameAs.length > 0 && t('sameAs', { names: sameAs.join(', ') }),
      unreadable.length > 0 && t('unreadable', { kinds: unreadable.map(({ kind }) => kind).join(', ') }),
      setAside.length > 0 &&
        t('setAside', { names: setAside.map(subjectKey).join(', ').replaceAll('//', '/') }),
    ];
    return parts.filter(Boolean).join(' ') || null;
  };
}
