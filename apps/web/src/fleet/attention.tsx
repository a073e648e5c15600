import { Anchor, Text } from '@mantine/core';
import {
  IconBarrierBlock,
  IconEqualNot,
  IconPlayerPause,
  IconUserCheck,
  type Icon,
} from '@tabler/icons-react';
import type { Cluster, Pool } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import type { usePools } from '../api/use-pools';
import { useFindingCounts, usePressingFindings } from '../findings/use-findings';
import { toneOf, useFindingWords } from '../findings/wording';
import { useActorLabel } from '../i18n/use-actor-label';
import { useReason } from '../i18n/use-reason';
import { useClusterTrouble } from '../kit/cluster-notice';
import { Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { Status, toneIcons, type Tone } from '../kit/status';
import { useMaintenance } from '../maintenance/use-maintenance';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { useInbox } from '../plans/list/use-inbox';
import { isHeld } from '../plans/node-phase';
import classes from './fleet.module.css';
import { useFindingSubjects } from './use-finding-subjects';

interface Item {
  readonly tone: Tone;
  readonly icon?: Icon;
  readonly href: string;
  readonly name: string;
  readonly text: ReactNode;
}

interface AttentionProps {
  readonly clusters: readonly Cluster[];
  readonly pools: ReturnType<typeof usePools>;
}

const shownAtFirst = 6;

function usePausedPlans(): Item[] {
  const t = useTranslations('maintenance');
  const sentence = useReason();
  const { items, error } = useMaintenance();
  if (error) return [{ tone: 'warn', href: links.plans(), name: t('unknown'), text: sentence(error) }];
  return items
    .filter(({ status }) => status === 'paused')
    .map(({ planId, reason, cluster, nodes }) => ({
      tone: 'bad',
      icon: IconPlayerPause,
      href: links.plan(planId),
      name: reason,
      text: t('paused', { cluster, held: nodes.filter(isHeld).length }),
    }));
}

function useItems({ clusters, pools }: AttentionProps): Item[] {
  const t = useTranslations('fleet');
  const actorLabel = useActorLabel();
  const sentence = useReason();
  const troubleOf = useClusterTrouble();
  const troubled = clusters.flatMap((cluster): Item[] => {
    const { name, status, replaced } = cluster;
    const text = troubleOf(cluster);
    const tone = status === 'unreachable' || status === 'not-recording' || replaced ? 'bad' : 'warn';
    return text === null ? [] : [{ tone, href: links.cluster(name), name, text }];
  });
  const inPast = useScope().at !== undefined;
  const counts = useFindingCounts();
  const missing = [...(pools.data?.missing ?? []), ...((!inPast && counts.data?.missing) || [])];
  const unknown = missing
    .filter(({ cluster }, index) => missing.findIndex((first) => first.cluster === cluster) === index)
    .filter(({ cluster }) => !troubled.some(({ name }) => name === cluster))
    .map(({ cluster, reason }): Item => ({
      tone: 'warn',
      href: links.cluster(cluster),
      name: cluster,
      text: sentence(reason),
    }));
  const failed: Item[] =
    counts.error && !inPast
      ? [{ tone: 'warn', href: links.findings(), name: t('findingsUnknown'), text: sentence(counts.error) }]
      : [];
  const words = useFindingWords();
  const subjectsOf = useFindingSubjects();
  const findings = usePressingFindings().map(({ rule, severity, open }): Item => ({
    tone: toneOf(severity),
    href: links.findings({ rule }),
    name: words.rule(rule),
    text: (
      <>
        {words.count(open)}
        {subjectsOf(rule)}
      </>
    ),
  }));
  const awaiting = useInbox().items.map(({ id, reason, author }): Item => ({
    tone: 'warn',
    icon: IconUserCheck,
    href: links.plan(id),
    name: reason,
    text: t('awaitsYou', { name: actorLabel(author) }),
  }));
  const placeOf = ({ cluster, name }: Pool): Pick<Item, 'href' | 'name'> => ({
    href: links.nodes({ cluster, pool: name }),
    name: name === null ? cluster : `${cluster} / ${name}`,
  });
  // In the present, odd nodes are among the findings, where they can be muted.
  const odd = (inPast ? pools.items : [])
    .filter(({ oddCount }) => oddCount > 0)
    .map((pool): Item => ({
      ...placeOf(pool),
      tone: 'warn',
      icon: IconEqualNot,
      text: t('odd', { count: pool.oddCount, total: pool.nodeCount }),
    }));
  const cordoned = pools.items
    .filter(({ cordonedCount }) => cordonedCount > 0)
    .map((pool): Item => ({
      ...placeOf(pool),
      tone: 'neutral',
      icon: IconBarrierBlock,
      text: t('cordoned', { count: pool.cordonedCount, total: pool.nodeCount }),
    }));
  const paused = usePausedPlans();
  const worstFirst = troubled.toSorted((a, b) => Number(b.tone === 'bad') - Number(a.tone === 'bad'));
  return [...paused, ...worstFirst, ...unknown, ...failed, ...awaiting, ...findings, ...odd, ...cordoned];
}

export function Attention(props: AttentionProps): ReactNode {
  const t = useTranslations('fleet');
  const kit = useTranslations('kit');
  const items = useItems(props);
  const [expanded, setExpanded] = useState(false);
  const shown = expanded ? items : items.slice(0, shownAtFirst);
  return (
    <Panel title={t('attention')} flush>
      <QueryBoundary query={props.pools} isEmpty={() => false}>
        {() => (
          <ul className={classes.attention}>
            {shown.map(({ tone, icon: Icon = toneIcons[tone], href, name, text }, index) => (
              <li key={index} data-tone={tone}>
                <Icon size={16} aria-hidden />
                <div>
                  <Link href={href}>{name}</Link>{' '}
                  <Text component="span" c="dimmed" ml={6}>
                    {text}
                  </Text>
                </div>
              </li>
            ))}
            {items.length > shown.length && (
              <li>
                <Anchor component="button" onClick={() => setExpanded(true)}>
                  {kit('more', { count: items.length - shown.length })}
                </Anchor>
              </li>
            )}
            {items.length === 0 && <NothingListed />}
          </ul>
        )}
      </QueryBoundary>
    </Panel>
  );
}

/** Green only when the findings are known. */
function NothingListed(): ReactNode {
  const t = useTranslations('fleet');
  const inPast = useScope().at !== undefined;
  const { data } = useFindingCounts();
  if (inPast || data === undefined) {
    return (
      <li aria-busy={!inPast}>
        <Text c="dimmed">{t(inPast ? 'nothingThen' : 'findingsLoading')}</Text>
      </li>
    );
  }
  return (
    <li>
      <Status tone="good">{t('nothing')}</Status>
      <Text c="dimmed">{t('nothingHint')}</Text>
    </li>
  );
}
