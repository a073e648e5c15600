import { MultiSelect } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQueries } from '@tanstack/react-query';
import { editableKinds, getMatrix, type BodyOf, type dedicatePool } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { operationQuery } from '../api/use-operation';

export type ChosenWorkload = BodyOf<typeof dedicatePool>['workloads'][number];

interface WorkloadPickerProps {
  readonly clusters: readonly string[];
  readonly value: readonly ChosenWorkload[];
  readonly onChange: (workloads: ChosenWorkload[]) => void;
}

const labelOf = ({ kind, namespace, name }: ChosenWorkload): string => `${namespace}/${name} (${kind})`;

export function WorkloadPicker({ clusters, value, onChange }: WorkloadPickerProps): ReactNode {
  const t = useTranslations('rules');
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, 250);
  const replies = useQueries({
    queries: clusters.map((cluster) => operationQuery(getMatrix, { cluster, search, limit: 50 })),
  });
  const found = replies
    .flatMap(({ data }) => data?.items ?? [])
    .flatMap((row) =>
      editableKinds
        .filter((kind) => kind === row.kind)
        .map((kind) => ({ kind, namespace: row.namespace, name: row.name })),
    );
  const byLabel = new Map([...value, ...found].map((workload) => [labelOf(workload), workload]));
  return (
    <MultiSelect
      searchable
      hidePickedOptions
      label={t('workloads')}
      description={t('workloadsHint')}
      placeholder={t(clusters.length > 0 ? 'workloadSearch' : 'chooseClusters')}
      limit={50}
      data={[...byLabel.keys()]}
      searchValue={typed}
      onSearchChange={setTyped}
      value={value.map(labelOf)}
      onChange={(labels) => onChange(labels.flatMap((label) => byLabel.get(label) ?? []))}
    />
  );
}
