import { Button, Checkbox, Group } from '@mantine/core';
import { getMatrixChoices } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { FilterSelect } from '../kit/filter-select';
import { SearchInput } from '../kit/search-input';
import type { MatrixView } from './use-matrix-view';

export function MatrixFilters({ view }: { readonly view: MatrixView }): ReactNode {
  const t = useTranslations('placement.filters');
  const kit = useTranslations('kit');
  const { filters, setFilters } = view;
  const { cluster, at } = view.filter;
  const choices = useOperation(
    getMatrixChoices,
    { cluster, at },
    { topics: ['nodes', 'changes', 'clusters'] },
  ).data;
  const choice = (
    name: 'namespace' | 'kind' | 'pool' | 'taint',
    options: readonly string[] = [],
  ): ReactNode => (
    <FilterSelect
      label={t(name)}
      width={120}
      options={[...new Set([...options, filters[name]])].filter(Boolean)}
      value={filters[name]}
      onChange={(value) => setFilters({ [name]: value })}
    />
  );
  return (
    <Group gap={8} role="search" aria-label={t('label')}>
      <SearchInput
        label={t('search')}
        flex="2 1 150px"
        maw={280}
        value={filters.search}
        onChange={(search) => setFilters({ search })}
      />
      {choice('namespace', choices?.namespaces)}
      {choice('kind', choices?.kinds)}
      {choice('pool', choices?.pools)}
      {choice('taint', choices?.taintKeys)}
      <Checkbox
        px={4}
        label={t('problems')}
        checked={filters.problems}
        onChange={({ currentTarget }) => setFilters({ problems: currentTarget.checked })}
      />
      {view.filtered && (
        <Button variant="subtle" px={8} onClick={view.clearFilters}>
          {kit('clearFilters')}
        </Button>
      )}
    </Group>
  );
}
