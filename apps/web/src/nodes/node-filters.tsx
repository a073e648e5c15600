import { Button, Group } from '@mantine/core';
import { IconTag } from '@tabler/icons-react';
import type { Pool } from '@taintdeck/contract';
import { compareText, taintEffects } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { FilterSelect } from '../kit/filter-select';
import { SearchInput } from '../kit/search-input';
import type { Filters, NodesView } from './use-nodes-view';

export function NodeFilters({
  view,
  pools,
}: {
  readonly view: NodesView;
  readonly pools: readonly Pool[];
}): ReactNode {
  const t = useTranslations('nodes.filters');
  const kit = useTranslations('kit');
  const { filters, setFilters } = view;
  const choice = (
    name: keyof Filters,
    width: number,
    options: readonly (string | { value: string; label: string })[],
  ): ReactNode => (
    <FilterSelect
      label={t(name)}
      width={width}
      options={options}
      value={filters[name]}
      onChange={(value) => setFilters({ [name]: value })}
    />
  );
  const distinct = (values: readonly (string | null)[]): string[] =>
    [...new Set(values)].filter((value): value is string => Boolean(value)).sort(compareText);
  return (
    <Group gap={8} role="search" aria-label={t('label')}>
      <SearchInput
        label={t('search')}
        flex="2 1 170px"
        maw={300}
        value={filters.search}
        onChange={(search) => setFilters({ search })}
      />
      <SearchInput
        label={t('selector')}
        leftSection={<IconTag size={14} />}
        flex="2 1 170px"
        maw={300}
        value={filters.selector}
        onChange={(selector) => setFilters({ selector })}
      />
      {choice('pool', 110, distinct([filters.pool, ...pools.map(({ name }) => name)]))}
      {choice(
        'key',
        130,
        distinct([filters.key, ...pools.flatMap(({ taints }) => taints.map(({ taint }) => taint.key))]),
      )}
      {choice('effect', 110, taintEffects)}
      {choice('tainted', 110, [
        { value: 'true', label: t('withTaints') },
        { value: 'false', label: t('withoutTaints') },
      ])}
      {view.filtered && (
        <Button variant="subtle" px={8} onClick={view.clearFilters}>
          {kit('clearFilters')}
        </Button>
      )}
    </Group>
  );
}
