import { Anchor, Autocomplete, Group, MultiSelect, NativeSelect, TagsInput, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconX } from '@tabler/icons-react';
import { listNodes, listPools, maxPageSize } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useOperation } from '../../api/use-operation';
import { codeField } from '../editing/code-field';
import { RowButton } from '../editing/row-button';
import { nodeChoices, type Target } from './taint-form';

interface ChoiceProps {
  readonly target: Target;
  readonly onChange: (changes: Partial<Target>) => void;
}

interface TargetFieldsProps extends ChoiceProps {
  readonly label: string;
  readonly fleet: readonly string[];
  readonly onRemove: (() => void) | false;
}

const grow = '2 1 220px';
const longList = 30;

export function TargetFields({ label, fleet, target, onChange, onRemove }: TargetFieldsProps): ReactNode {
  const t = useTranslations('planEditor');
  const { clusters, clusterSelector, by } = target;
  return (
    <div role="group" aria-label={label}>
      <Group gap="xs" align="flex-start">
        {clusterSelector === null ? (
          <MultiSelect
            size="xs"
            flex={grow}
            searchable
            label={t('clusters')}
            data={[...fleet]}
            value={[...clusters]}
            onChange={(chosen) => onChange({ clusters: chosen })}
          />
        ) : (
          <TextInput
            {...codeField}
            flex={grow}
            label={t('taints.clusterSelector')}
            placeholder="env=prod"
            value={clusterSelector}
            onChange={(event) => onChange({ clusterSelector: event.currentTarget.value })}
          />
        )}
        <NativeSelect
          size="xs"
          w={150}
          label={t('taints.chooseBy')}
          data={nodeChoices.map((value) => ({ value, label: t(`taints.by.${value}`) }))}
          value={by}
          onChange={(event) => onChange({ by: event.currentTarget.value as Target['by'] })}
        />
        {by === 'pool' && <PoolChoice target={target} onChange={onChange} />}
        {by === 'nodes' && <NodeChoice target={target} onChange={onChange} />}
        {by === 'selector' && (
          <TextInput
            {...codeField}
            flex={grow}
            label={t('taints.by.selector')}
            placeholder="pool=gpu,zone!=a"
            value={target.selector}
            onChange={(event) => onChange({ selector: event.currentTarget.value })}
          />
        )}
        {onRemove && (
          <Group mt={20}>
            <RowButton icon={IconX} label={t('remove')} onClick={onRemove} />
          </Group>
        )}
      </Group>
      <Anchor
        component="button"
        type="button"
        fz="xs"
        mt={6}
        onClick={() => onChange({ clusterSelector: clusterSelector === null ? '' : null })}
      >
        {t(clusterSelector === null ? 'taints.byLabels' : 'taints.byNames')}
      </Anchor>
    </div>
  );
}

const suggestedFrom = ({ clusters, clusterSelector }: Target): readonly string[] | undefined =>
  clusterSelector === null && clusters.length > 0 ? clusters : undefined;

function PoolChoice({ target, onChange }: ChoiceProps): ReactNode {
  const t = useTranslations('planEditor.taints');
  const pools =
    useOperation(listPools, { clusters: suggestedFrom(target), limit: maxPageSize }).data?.items ?? [];
  const names = [...new Set(pools.flatMap(({ name }) => name ?? []))];
  return (
    <Autocomplete
      {...codeField}
      flex={grow}
      label={t('by.pool')}
      limit={8}
      data={names}
      value={target.pool}
      onChange={(pool) => onChange({ pool: pool.trim() })}
    />
  );
}

function NodeChoice({ target, onChange }: ChoiceProps): ReactNode {
  const t = useTranslations('planEditor.taints');
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, 200);
  const [opened, setOpened] = useState(target.nodes.length <= longList);
  const found =
    useOperation(listNodes, { clusters: suggestedFrom(target), search, limit: 50 }, { keepPrevious: true })
      .data?.items ?? [];
  if (!opened)
    return (
      <Anchor component="button" type="button" flex={grow} mt={25} ta="left" onClick={() => setOpened(true)}>
        {t('showNodes', { count: target.nodes.length })}
      </Anchor>
    );
  return (
    <TagsInput
      {...codeField}
      flex={grow}
      label={t('by.nodes')}
      limit={8}
      splitChars={[',', ' ', '\n']}
      data={[...new Set(found.map(({ name }) => name))]}
      value={[...target.nodes]}
      onSearchChange={setTyped}
      onChange={(nodes) => onChange({ nodes })}
    />
  );
}
