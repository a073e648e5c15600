import { Autocomplete, Button, Checkbox, Group, Select } from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import { changeSources } from '@taintdeck/contract';
import { compareText, inScope, taintEffects } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { usePools } from '../api/use-pools';
import { SearchInput } from '../kit/search-input';
import { TimeRange } from '../kit/time-range';
import { useTypeName } from './change-parts';
import { en } from './messages.en';
import type { Filters, HistoryView } from './use-history-view';

const field = { size: 'xs', flex: '1 1 88px', w: 88, maw: 220 } as const;
const dropdown = {
  comboboxProps: { width: 'max-content', position: 'bottom-start', keepMounted: false },
  styles: { dropdown: { maxWidth: 'min(480px, 94vw)' }, option: { overflowWrap: 'anywhere' } },
} as const;

export function HistoryFilters({ view }: { readonly view: HistoryView }): ReactNode {
  const t = useTranslations('history.filters');
  const sources = useTranslations('history.sources');
  const kit = useTranslations('kit');
  const typeName = useTypeName();
  // Suggestions need not be live, and reading them at each change would hold up the list.
  const pools = usePools({}, { topics: [], everyMs: 60_000 }).items;
  const { filters, setFilters, clearFilters } = view;
  const text = (name: 'node' | 'actor'): ReactNode => (
    <SearchInput
      {...field}
      leftSection={null}
      label={t(name)}
      value={filters[name]}
      onChange={(value) => setFilters({ [name]: value })}
    />
  );
  const suggested = (name: 'pool' | 'key', known: readonly (string | null)[]): ReactNode => (
    <SuggestingInput
      label={t(name)}
      hint={t('wildcardHint')}
      known={known}
      value={filters[name]}
      onChange={(value) => setFilters({ [name]: value })}
    />
  );
  const choice = (
    name: 'effect' | 'source' | 'type',
    data: readonly (string | { value: string; label: string })[],
  ): ReactNode => (
    <Select
      {...field}
      {...dropdown}
      clearable
      aria-label={t(name)}
      placeholder={t(name)}
      data={data}
      value={filters[name] || null}
      onChange={(value) => setFilters({ [name]: value ?? '' })}
    />
  );
  return (
    <Group gap={8} role="search" aria-label={t('label')}>
      <TimeRange range={filters} onChange={setFilters} />
      {suggested(
        'pool',
        pools.map(({ name }) => name),
      )}
      {text('node')}
      <SearchInput
        {...field}
        leftSection={null}
        label={t('workload')}
        title={t('workloadHint')}
        value={workloadText(filters)}
        onChange={(typed) => setFilters(workloadIn(typed))}
      />
      {suggested(
        'key',
        pools.flatMap(({ taints }) => taints.map(({ taint }) => taint.key)),
      )}
      {choice('effect', taintEffects)}
      {text('actor')}
      {choice(
        'source',
        changeSources.map((value) => ({ value, label: sources(value) })),
      )}
      {choice(
        'type',
        Object.keys(en.types).map((value) => ({ value, label: typeName(value) })),
      )}
      <Checkbox
        size="xs"
        label={t('gaps')}
        disabled={filters.type === 'gap'}
        checked={view.filter.excludeType === undefined}
        onChange={({ currentTarget }) => setFilters({ gaps: currentTarget.checked ? '' : 'hidden' })}
      />
      {filters.planId && (
        <Button
          size="xs"
          variant="light"
          rightSection={<IconX size={14} />}
          onClick={() => setFilters({ planId: '' })}
        >
          {t('onePlan')}
        </Button>
      )}
      {clearFilters && (
        <Button size="xs" variant="subtle" px={8} onClick={clearFilters}>
          {kit('clearFilters')}
        </Button>
      )}
    </Group>
  );
}

function workloadText({ kind, namespace, name }: Filters): string {
  if (kind) return `${kind}/${namespace}/${name}`;
  return namespace ? `${namespace}/${name}` : name;
}

function workloadIn(text: string): Partial<Filters> {
  const [name = '', namespace = '', kind = ''] = text.split('/').reverse();
  return { kind, namespace, name };
}

interface SuggestingInputProps {
  readonly label: string;
  readonly hint: string;
  readonly known: readonly (string | null)[];
  readonly value: string;
  readonly onChange: (value: string) => void;
}

/** Offers what the fleet has now, and takes any text, because history also holds what is gone. */
function SuggestingInput({ label, hint, known, value, onChange }: SuggestingInputProps): ReactNode {
  const [typed, setTyped] = useState<{ over: string; text: string } | null>(null);
  const text = typed?.over === value ? typed.text : value;
  const commit = (chosen: string): void => {
    setTyped(null);
    onChange(chosen);
  };
  return (
    <Autocomplete
      {...field}
      {...dropdown}
      clearable
      aria-label={label}
      placeholder={label}
      title={hint}
      limit={200}
      filter={({ options, search, limit }) =>
        options
          .filter(
            (option) =>
              'value' in option && inScope([`*${search.trim().toLowerCase()}*`], option.value.toLowerCase()),
          )
          .slice(0, limit)
      }
      data={[...new Set(known)].filter((one): one is string => Boolean(one)).sort(compareText)}
      value={text}
      onChange={(next) =>
        next === '' ? commit('') : setTyped(next === value ? null : { over: value, text: next })
      }
      // Mantine reports the option as typed text afterwards.
      onOptionSubmit={(chosen) => queueMicrotask(() => commit(chosen))}
      onBlur={() => commit(text)}
      onKeyDown={({ key, currentTarget }) => {
        if (key === 'Enter' && !currentTarget.getAttribute('aria-activedescendant')) commit(text);
      }}
    />
  );
}
