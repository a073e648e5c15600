import { Group, Stack, Text } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import { listFindingPeriods, type FindingPeriod } from '@taintdeck/contract';
import { findingRules } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { useActorLabel } from '../i18n/use-actor-label';
import { useReason } from '../i18n/use-reason';
import { ActionButton } from '../kit/action-button';
import { ClusterNotice } from '../kit/cluster-notice';
import { DataTable, type Column } from '../kit/data-table';
import { FilterSelect } from '../kit/filter-select';
import { isKeyOf } from '../kit/is-key-of';
import { QueryBoundary } from '../kit/query-boundary';
import { SearchInput } from '../kit/search-input';
import { EmptyState } from '../kit/states';
import { Status } from '../kit/status';
import { Time, useExactTime } from '../kit/time';
import { TimeRange } from '../kit/time-range';
import { instantIn } from '../navigation/instant-in';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { useUrlState } from '../navigation/use-url-state';
import { PoolRuleFilter } from './finding-filters';
import { en } from './messages.en';
import { SubjectCell } from './subject-cell';
import { liveFindings } from './use-findings';
import { useLasting } from './use-lasting';
import { toneOf, useFindingWords } from './wording';

const noFilters = { rule: '', poolRule: '', search: '', state: '', since: '', until: '' };
const states = ['open', 'ended', 'muted'] as const;

export function FindingHistory(): ReactNode {
  const t = useTranslations('findings');
  const words = useFindingWords();
  const exactly = useExactTime();
  const columns = useColumns();
  const { clusters, at } = useScope();
  const [view, setView] = useUrlState(noFilters);
  const { rule, poolRule, search, state } = view;
  const pages = usePages(
    listFindingPeriods,
    {
      clusters,
      rule: [rule],
      poolRule,
      search,
      state: state === 'open' || state === 'ended' ? state : undefined,
      muted: state === 'muted' || undefined,
      since: instantIn(view.since),
      until: instantIn(view.until) ?? at,
      limit: 50,
    },
    { ...liveFindings, keepPrevious: true },
  );
  const latest = pages.data?.keptSince.toSorted((a, b) => a.since.localeCompare(b.since)).at(-1);
  return (
    <Stack gap="md">
      <ClusterNotice missing={pages.data?.missing} />
      <Group gap="xs">
        <TimeRange range={view} onChange={setView} />
        <SearchInput
          label={t('search')}
          value={search}
          onChange={(text) => setView({ search: text }, { replace: true })}
        />
        <FilterSelect
          label={t('filter.rule')}
          width={150}
          options={Object.keys(findingRules).map((value) => ({ value, label: words.rule(value) }))}
          value={rule}
          onChange={(chosen) => setView({ rule: chosen })}
        />
        <FilterSelect
          label={t('history.state')}
          width={110}
          options={states.map((value) => ({ value, label: t(`history.states.${value}`) }))}
          value={state}
          onChange={(chosen) => setView({ state: chosen })}
        />
        <PoolRuleFilter name={poolRule} onClear={() => setView({ poolRule: '' })} />
        <ActionButton needs="audit" variant="default" ml="auto" href={links.report()}>
          {t('history.report')}
        </ActionButton>
      </Group>
      <QueryBoundary
        query={pages}
        empty={<EmptyState icon={IconHistory} title={t('history.none')} />}
        onClearFilters={Object.values(view).some(Boolean) && (() => setView(noFilters))}
      >
        {({ items }) => (
          <DataTable
            label={t('history.title')}
            columns={columns}
            rows={items}
            rowKey={({ id }) => id}
            pages={pages}
            stacked
          />
        )}
      </QueryBoundary>
      <Text c="dimmed" size="xs">
        {latest && t('history.keptSince', { cluster: latest.cluster, since: exactly(latest.since) })}{' '}
        {t('history.caveat')}
      </Text>
    </Stack>
  );
}

function useColumns(): Column<FindingPeriod>[] {
  const t = useTranslations('findings.history');
  const words = useFindingWords();
  const sentence = useReason();
  const actorLabel = useActorLabel();
  const exactly = useExactTime();
  const lasting = useLasting();
  const aside = (text: ReactNode, key?: string): ReactNode => (
    <Text key={key} c="dimmed" size="xs">
      {text}
    </Text>
  );
  return [
    {
      id: 'finding',
      header: t('finding'),
      cell: ({ rule, severity, reason, mutes }) => (
        <>
          <Status tone={toneOf(severity)} title={words.severity(severity)}>
            {words.rule(rule)}
          </Status>
          <Text>{sentence(reason)}</Text>
          {mutes.map(({ actor, from, to, reason: why }) =>
            aside(
              t('muted', { by: actorLabel(actor), from: exactly(from), to: exactly(to), reason: why }),
              from,
            ),
          )}
        </>
      ),
    },
    { id: 'subject', header: t('subject'), width: 260, cell: (period) => <SubjectCell {...period} /> },
    {
      id: 'opened',
      header: t('opened'),
      cell: ({ openedAt, mayBeOlder }) => (
        <>
          <Time at={openedAt} exact />
          {mayBeOlder && aside(t('mayBeOlder'))}
        </>
      ),
    },
    {
      id: 'lasted',
      header: t('lasted'),
      cell: ({ seconds, occurrences }) => (
        <>
          {lasting(seconds)}
          {occurrences > 1 && aside(t('occurrences', { count: occurrences }))}
        </>
      ),
    },
    {
      id: 'ended',
      header: t('ended'),
      cell: ({ endedAt, ending }) =>
        endedAt === null || ending === null ? (
          <Status tone="warn">{t('states.open')}</Status>
        ) : (
          <>
            <Status tone={ending === 'mended' ? 'good' : 'neutral'}>
              {isKeyOf(en.history.endings, ending) ? t(`endings.${ending}`) : ending}
            </Status>
            {aside(<Time at={endedAt} exact />)}
          </>
        ),
    },
  ];
}
