import { Autocomplete, Checkbox, MultiSelect, NativeSelect, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useDebouncedValue } from '@mantine/hooks';
import { listNodes, listPools, maxPageSize, type BodyOf, type dedicatePool } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useClusters } from '../api/use-clusters';
import { useOperation } from '../api/use-operation';
import { useReason } from '../i18n/use-reason';
import { ActionButton } from '../kit/action-button';
import { ErrorNotice } from '../kit/notice';
import { Panel } from '../kit/page';
import { exactText } from './exact-text';
import { WorkloadPicker, type ChosenWorkload } from './workload-picker';

interface DedicateFormProps {
  readonly error: Error | null;
  readonly saving: boolean;
  readonly onSubmit: (dedication: BodyOf<typeof dedicatePool>) => void;
}

export function DedicateForm({ error, saving, onSubmit }: DedicateFormProps): ReactNode {
  const t = useTranslations('rules');
  const sentence = useReason();
  const form = useForm({
    initialValues: {
      clusters: [] as string[],
      selector: '',
      taint: '',
      overwrite: false,
      strategy: 'auto' as BodyOf<typeof dedicatePool>['strategy'],
      name: '',
      reason: '',
    },
  });
  const [workloads, setWorkloads] = useState<readonly ChosenWorkload[]>([]);
  const { clusters } = form.values;
  const [selector] = useDebouncedValue(form.values.selector, 300);
  const live = useClusters().items.flatMap(({ name, status }) => (status === 'live' ? name : []));
  const evicts = form.values.taint.trim().endsWith(':NoExecute');
  const enabled = clusters.length > 0;
  const pools = useOperation(listPools, { clusters, limit: maxPageSize }, { enabled });
  const nodes = useOperation(
    listNodes,
    { clusters, selector, limit: 1 },
    { enabled: enabled && selector !== '', topics: ['nodes'] },
  );
  return (
    <form
      onSubmit={form.onSubmit((values) =>
        onSubmit({ ...values, strategy: evicts ? values.strategy : 'auto', workloads }),
      )}
    >
      <Stack>
        <Panel title={t('poolStep')}>
          <Stack gap="sm">
            <MultiSelect
              searchable
              withAsterisk
              label={t('clusters')}
              placeholder={t('chooseClusters')}
              data={live}
              {...form.getInputProps('clusters')}
            />
            <Autocomplete
              {...exactText}
              required
              label={t('selector')}
              description={t('selectorHint')}
              placeholder="pool=gpu"
              data={[...new Set(pools.data?.items.flatMap((pool) => pool.selector ?? []))]}
              {...form.getInputProps('selector')}
              error={nodes.error && sentence(nodes.error)}
            />
            {nodes.data && (
              <Text c="dimmed" role="status">
                {t('matching', { count: nodes.data.total })}
              </Text>
            )}
          </Stack>
        </Panel>
        <Panel title={t('taintStep')}>
          <TextInput
            {...exactText}
            required
            label={t('taint')}
            description={t('taintHint')}
            placeholder="dedicated=ml:NoSchedule"
            {...form.getInputProps('taint')}
          />
          {evicts && (
            <NativeSelect
              mt="sm"
              label={t('strategy')}
              data={(['auto', 'drain', 'direct'] as const).map((value) => ({
                value,
                label: t(`strategies.${value}`),
              }))}
              {...form.getInputProps('strategy')}
            />
          )}
          <Checkbox
            mt="sm"
            label={t('overwrite')}
            {...form.getInputProps('overwrite', { type: 'checkbox' })}
          />
        </Panel>
        <Panel title={t('teamStep')}>
          <WorkloadPicker clusters={clusters} value={workloads} onChange={setWorkloads} />
        </Panel>
        <Panel title={t('ruleStep')}>
          <TextInput
            {...exactText}
            required
            label={t('name')}
            description={t('nameHint')}
            {...form.getInputProps('name')}
          />
          <TextInput
            mt="sm"
            required
            maxLength={2000}
            label={t('reason')}
            {...form.getInputProps('reason')}
          />
        </Panel>
        <ErrorNotice error={error} />
        <div>
          <ActionButton needs="edit" type="submit" refusal={!enabled && t('chooseClusters')} loading={saving}>
            {t('prepare')}
          </ActionButton>
        </div>
      </Stack>
    </form>
  );
}
