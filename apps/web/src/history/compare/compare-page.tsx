'use client';

import { Button, Fieldset, Group, Select, SimpleGrid } from '@mantine/core';
import { IconClockOff, IconEqual, IconGitCompare } from '@tabler/icons-react';
import { ApiError, compareStates } from '@taintdeck/contract';
import { useNow, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useClusters } from '../../api/use-clusters';
import { usePages } from '../../api/use-operation';
import { useReason } from '../../i18n/use-reason';
import { ClusterNotice } from '../../kit/cluster-notice';
import { GapNotice } from '../../kit/gap-notice';
import { InstantInput } from '../../kit/instant-input';
import { Notice } from '../../kit/notice';
import { Page, Panel } from '../../kit/page';
import { QueryBoundary } from '../../kit/query-boundary';
import { EmptyState } from '../../kit/states';
import { useExactTime } from '../../kit/time';
import { instantIn } from '../../navigation/instant-in';
import { links } from '../../navigation/links';
import { useScope } from '../../navigation/use-scope';
import { useUrlState } from '../../navigation/use-url-state';
import { DifferenceTable } from './difference-table';

const bothSides = ['left', 'right'] as const;
/** A link can carry a time of the server's, whose clock may be a little ahead. */
const aheadMs = 30_000;

/** The server's answer to an instant before a cluster's record begins, which says where it does begin. */
function unrecordedIn(
  error: Error | null,
): { readonly cluster: string; readonly since: string; readonly error: Error } | null {
  if (!(error instanceof ApiError)) return null;
  const { code, params } = error.reason;
  if (code !== 'nothing_recorded_yet' && code !== 'history_pruned') return null;
  return { cluster: String(params.name), since: String(params.since), error };
}

export function ComparePage(): ReactNode {
  const t = useTranslations('history.compare');
  const history = useTranslations('history');
  const sentence = useReason();
  const now = useNow({ updateInterval: 10_000 }).getTime();
  const exact = useExactTime();
  const [chosen, choose] = useUrlState({ left: '', leftAt: '', right: '', rightAt: '' });
  const picked = useScope().clusters ?? [];
  const names = useClusters().items.map(({ name }) => name);
  const left = chosen.left || (picked[0] ?? names[0] ?? '');
  const sides = { left, right: chosen.right || left };
  const instants = { leftAt: instantIn(chosen.leftAt), rightAt: instantIn(chosen.rightAt) };
  const oneCluster = sides.left === sides.right;
  const inFuture = (side: 'left' | 'right'): boolean => Date.parse(chosen[`${side}At`]) > now + aheadMs;
  const anyInFuture = bothSides.some(inFuture);
  const ready = left !== '' && !anyInFuture && (!oneCluster || instants.leftAt !== instants.rightAt);
  const pages = usePages(compareStates, { ...sides, ...instants }, { topics: ['changes'], enabled: ready });
  const unrecorded = ready ? unrecordedIn(pages.error) : null;
  const moveTo = ({ cluster, since }: { readonly cluster: string; readonly since: string }): void => {
    const early = bothSides.filter(
      (side) => sides[side] === cluster && (instants[`${side}At`] ?? since) < since,
    );
    choose(Object.fromEntries(early.map((side) => [`${side}At`, since])));
  };
  const headerOf = (side: 'left' | 'right'): string => {
    const at = instants[`${side}At`];
    return `${sides[side]} · ${at === undefined ? t('now') : exact(at)}`;
  };
  return (
    <Page
      title={t('title')}
      description={t('description')}
      parents={[{ label: history('title'), href: links.history() }]}
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {bothSides.map((side) => (
          <Fieldset key={side} legend={t(side)} bg="transparent" miw={0} pt={4} px={14} pb={14}>
            <Group align="flex-start" gap="xs">
              <Select
                flex="1 1 140px"
                label={history('cluster')}
                searchable
                allowDeselect={false}
                comboboxProps={{ keepMounted: false }}
                data={[...new Set([...names, sides[side]])].filter(Boolean)}
                value={sides[side] || null}
                onChange={(name) => choose({ [side]: name ?? '' })}
              />
              <InstantInput
                flex="1 1 200px"
                label={t('at')}
                error={inFuture(side) && t('inFuture')}
                value={chosen[`${side}At`]}
                onChange={(at) => choose({ [`${side}At`]: at }, { replace: true })}
              />
            </Group>
          </Fieldset>
        ))}
      </SimpleGrid>
      <ClusterNotice clusters={[sides.left, sides.right]} />
      {ready && <GapNotice gaps={pages.data?.gaps} />}
      {ready && pages.data && pages.data.unknownKinds.length > 0 && (
        <Notice tone="warn">{t('unknownKinds', { kinds: pages.data.unknownKinds.join(', ') })}</Notice>
      )}
      {unrecorded && (
        <EmptyState
          icon={IconClockOff}
          title={t('notRecorded')}
          action={
            <Button variant="default" onClick={() => moveTo(unrecorded)}>
              {t('useEarliest')}
            </Button>
          }
        >
          {sentence(unrecorded.error)}
        </EmptyState>
      )}
      {ready && !unrecorded && (
        <QueryBoundary
          query={pages}
          empty={
            <EmptyState icon={IconEqual} title={t(pages.data?.gaps ? 'sameAsRecorded' : 'same')}>
              {t(oneCluster ? 'byNode' : 'byPool')}
            </EmptyState>
          }
        >
          {({ total }) => (
            <Panel
              title={t('count', { count: total })}
              description={t(oneCluster ? 'byNode' : 'byPool')}
              flush
            >
              <DifferenceTable
                pages={pages}
                clusters={sides}
                headers={{ left: headerOf('left'), right: headerOf('right') }}
              />
            </Panel>
          )}
        </QueryBoundary>
      )}
      {!ready && (
        <EmptyState icon={IconGitCompare} title={t('choose')}>
          {t(anyInFuture ? 'chooseThePast' : 'chooseHint')}
        </EmptyState>
      )}
    </Page>
  );
}
