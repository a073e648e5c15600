'use client';

import { Anchor, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { IconArrowBackUp, IconClockHour4 } from '@tabler/icons-react';
import { getChange, textsOf, undoChange, type Change } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useClusters } from '../api/use-clusters';
import { useOperation } from '../api/use-operation';
import { ActionButton } from '../kit/action-button';
import { Page, Panel } from '../kit/page';
import { qualifiedName } from '../kit/qualified-name';
import { QueryBoundary } from '../kit/query-boundary';
import { EmptyState } from '../kit/states';
import { useExactTime } from '../kit/time';
import { Link, useNavigate } from '../navigation/link';
import { address, links } from '../navigation/links';
import { useUrlState } from '../navigation/use-url-state';
import { MadeUpChange } from '../sample/made-up-notices';
import { ChangeFacts } from './change-facts';
import { Evicted, ListsDiff, useTypeName, What } from './change-parts';
import { Consequences } from './consequences';
import { Landed, LandingsPanel } from './landings';
import { RecentChanges } from './recent-changes';

const undoable = ['taints', 'cordon', 'tolerations', 'selectors', 'node-recreated'];

export function ChangePage(): ReactNode {
  const t = useTranslations('history');
  const kit = useTranslations('kit');
  const typeName = useTypeName();
  const [{ id }] = useUrlState({ id: '' });
  const query = useOperation(getChange, { id }, { topics: ['changes'], enabled: id !== '' });
  const change = query.data;
  return (
    <Page
      title={change ? `${typeName(change.type)} · ${qualifiedName(change.subject)}` : t('page.title')}
      parents={[{ label: t('title'), href: links.history() }]}
      status={
        change && (
          <>
            <Evicted count={change.evictedCount} unknown={change.evictionsUnknown} />
            <Landed count={change.landings?.count ?? 0} />
          </>
        )
      }
      actions={change && <Actions change={change} />}
    >
      {id === '' ? (
        <EmptyState title={kit('notFound')} />
      ) : (
        <QueryBoundary query={query}>{(found) => <Details change={found} />}</QueryBoundary>
      )}
    </Page>
  );
}

/** The last instant at which the change is known not to have happened. */
function justBefore({ earliestAt, at }: Change): string {
  return earliestAt ?? new Date(Date.parse(at) - 1).toISOString();
}

function Actions({ change }: { readonly change: Change }): ReactNode {
  const t = useTranslations('history.page');
  const navigate = useNavigate();
  const { id, type, cluster, subject, at } = change;
  const undo = useAction(undoChange, { onSuccess: (plan) => navigate(links.plan(plan.id)) });
  const clusters = useClusters();
  const now = clusters.items.find(({ name }) => name === cluster);
  const writable = now ? now.status !== 'snapshot' : clusters.data === undefined;
  const reason = t('undoReason', { name: qualifiedName(subject), at: useExactTime()(at) });
  const view = subject.namespace === null ? '/nodes' : '/placement';
  const past = (label: 'before' | 'after', instant: string): ReactNode => (
    <ActionButton
      needs="read"
      variant="default"
      leftSection={<IconClockHour4 size={14} />}
      href={address(view, { cluster, at: instant })}
    >
      {t(`fleet.${label}`)}
    </ActionButton>
  );
  return (
    <>
      {type !== 'baseline' && past('before', justBefore(change))}
      {type !== 'cluster-removed' && past('after', at)}
      {undoable.includes(type) && (
        <ActionButton
          needs="edit"
          refusal={!writable && t('notWritable')}
          leftSection={<IconArrowBackUp size={14} />}
          loading={undo.isPending}
          onClick={() => undo.mutate({ params: { id }, body: { reason } })}
        >
          {t('undo')}
        </ActionButton>
      )}
    </>
  );
}

function Details({ change }: { readonly change: Change }): ReactNode {
  const t = useTranslations('history.page');
  const { cluster, subject, type, at } = change;
  const hasLists = textsOf(change) !== null;
  return (
    <>
      {change.sample && <MadeUpChange />}
      <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
        <Stack miw={0}>
          <Panel title={t(hasLists ? 'beforeAndAfter' : 'what')}>
            {hasLists ? (
              <ListsDiff change={change} />
            ) : (
              <Group gap={8}>
                <What change={change} />
              </Group>
            )}
            {type === 'baseline' && (
              <Text c="dimmed" mt={4}>
                {t('baselineHint')}
              </Text>
            )}
            {type === 'gap' && (
              <Text c="dimmed" mt={4}>
                {t('gapHint')}{' '}
                <Anchor
                  component={Link}
                  underline="always"
                  href={links.history({ cluster, since: justBefore(change), until: at })}
                >
                  {t('gapChanges')}
                </Anchor>
              </Text>
            )}
          </Panel>
          {change.landings && <LandingsPanel cluster={cluster} landings={change.landings} />}
          {subject.kind === 'Node' && type !== 'labels' && <Consequences change={change} />}
        </Stack>
        <Panel title={t('whoAndWhen')}>
          <ChangeFacts change={change} />
        </Panel>
      </SimpleGrid>
      <RecentChanges cluster={cluster} subject={subject.kind === 'Cluster' ? undefined : subject} />
    </>
  );
}
