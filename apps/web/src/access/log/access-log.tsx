import { Button, Group, Menu, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { exportAccessLog, listAccessLog, type AccessLogFilter } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { usePages } from '../../api/use-operation';
import { FilterSelect } from '../../kit/filter-select';
import { QueryBoundary } from '../../kit/query-boundary';
import { SearchInput } from '../../kit/search-input';
import { TimeRange } from '../../kit/time-range';
import { instantIn } from '../../navigation/instant-in';
import { useScope } from '../../navigation/use-scope';
import { useUrlState } from '../../navigation/use-url-state';
import { EntryTable } from './entry-table';

const unfiltered = { search: '', action: '', outcome: '', since: '', until: '' };
const kinds = ['sign', 'request', 'user', 'group', 'token', 'cluster', 'plan'] as const;
const outcomes = ['done', 'refused'] as const;

export function AccessLog(): ReactNode {
  const t = useTranslations('access');
  const [view, setView] = useUrlState(unfiltered);
  const { clusters, at } = useScope();
  const filter: AccessLogFilter = {
    clusters,
    search: view.search.trim() || undefined,
    action: view.action || undefined,
    outcome: outcomes.find((one) => one === view.outcome),
    since: instantIn(view.since),
    until: instantIn(view.until) ?? at,
  };
  // A refusal raises no event.
  const entries = usePages(listAccessLog, filter, {
    topics: ['access', 'clusters', 'plans'],
    everyMs: 10_000,
    keepPrevious: true,
  });
  return (
    <Stack gap="sm">
      <Group gap={8}>
        <TimeRange range={view} onChange={setView} />
        <SearchInput
          w={240}
          label={t('log.search')}
          value={view.search}
          onChange={(search) => setView({ search }, { replace: true })}
        />
        <FilterSelect
          label={t('log.action')}
          width={130}
          options={kinds.map((value) => ({ value, label: t(`log.kinds.${value}`) }))}
          value={view.action}
          onChange={(action) => setView({ action })}
        />
        <FilterSelect
          label={t('log.outcome')}
          width={104}
          options={outcomes.map((value) => ({ value, label: t(`log.${value}`) }))}
          value={view.outcome}
          onChange={(outcome) => setView({ outcome })}
        />
        <Menu position="bottom-end">
          <Menu.Target>
            <Button size="xs" variant="default" ml="auto" leftSection={<IconDownload size={14} />}>
              {t('log.export')}
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            {(['csv', 'jsonl'] as const).map((format) => (
              <Menu.Item
                key={format}
                component="a"
                download
                href={api.urlOf(exportAccessLog, { ...filter, format })}
              >
                {t(`log.${format}`)}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </Group>
      {clusters && (
        <Text size="xs" c="dimmed">
          {t('log.pickedClusters')}
        </Text>
      )}
      <QueryBoundary
        query={entries}
        onClearFilters={Object.values(view).some(Boolean) && (() => setView(unfiltered))}
      >
        {() => <EntryTable entries={entries.items} pages={entries} />}
      </QueryBoundary>
    </Stack>
  );
}
