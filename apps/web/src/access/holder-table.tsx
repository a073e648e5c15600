import { Group, Stack } from '@mantine/core';
import type { Page } from '@taintdeck/contract';
import type { ReactNode } from 'react';
import type { Pages } from '../api/use-operation';
import { DataTable, type Column } from '../kit/data-table';
import { QueryBoundary } from '../kit/query-boundary';
import { SearchInput } from '../kit/search-input';
import { useUrlState } from '../navigation/use-url-state';

interface HolderTableProps<Row> {
  readonly label: string;
  readonly searchLabel: string;
  readonly query: Pick<Pages<Page<Row>>, 'data' | 'error' | 'refetch'>;
  readonly rows: readonly Row[];
  readonly columns: readonly Column<Row>[];
  /** What the search looks through. */
  readonly textsOf: (row: Row) => readonly string[];
  readonly actions: ReactNode;
  readonly empty?: ReactNode;
}

/** The users, groups or tokens that hold grants, under a search. */
export function HolderTable<Row extends { readonly id?: string; readonly name: string }>(
  props: HolderTableProps<Row>,
): ReactNode {
  const { label, searchLabel, query, rows, columns, textsOf, actions, empty } = props;
  const [{ search }, setView] = useUrlState({ search: '' });
  const wanted = search.trim().toLowerCase();
  const shown = rows.filter((row) => textsOf(row).some((text) => text.toLowerCase().includes(wanted)));
  return (
    <Stack gap="sm">
      <Group justify="space-between" gap="xs">
        <SearchInput
          label={searchLabel}
          value={search}
          onChange={(text) => setView({ search: text }, { replace: true })}
        />
        <Group gap="sm">{actions}</Group>
      </Group>
      <QueryBoundary
        query={query}
        isEmpty={() => shown.length === 0}
        empty={empty}
        onClearFilters={search !== '' && (() => setView({ search: '' }))}
      >
        {() => (
          <DataTable label={label} columns={columns} rows={shown} rowKey={({ id, name }) => id ?? name} />
        )}
      </QueryBoundary>
    </Stack>
  );
}
