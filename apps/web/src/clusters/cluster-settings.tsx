import { Checkbox, Stack, TextInput } from '@mantine/core';
import { useDidUpdate, useSetState } from '@mantine/hooks';
import { updateCluster, type Cluster } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useRole } from '../api/use-session';
import { ActionButton } from '../kit/action-button';
import { ErrorNotice } from '../kit/notice';
import { Panel } from '../kit/page';
import { useVersionedForm } from '../kit/use-versioned-form';
import { AdmissionInput } from './admission-input';
import { labelsOf, labelTexts } from './label-texts';
import { LabelsInput } from './labels-input';

type Editable = Pick<Cluster, 'labels' | 'settings'>;
type Values = {
  labels: string[];
  poolLabel: string;
  comparisonOperators: boolean;
} & Editable['settings']['admission'];

const valuesOf = ({ labels, settings }: Editable): Values => ({
  labels: labelTexts(labels),
  poolLabel: settings.poolLabel ?? '',
  comparisonOperators: settings.comparisonOperators,
  ...settings.admission,
});

export function ClusterSettings({ cluster }: { readonly cluster: Cluster }): ReactNode {
  const t = useTranslations('clusters');
  const kit = useTranslations('kit');
  const readOnly = !useRole('admin');
  const [values, change] = useSetState(valuesOf(cluster));
  const { labels, poolLabel, comparisonOperators, ...admission } = values;
  const save = useAction(updateCluster, { inlineError: true, done: t('saved') });
  const { resourceVersion, notice, isDirty, load } = useVersionedForm<Editable, Values>({
    stored: cluster,
    valuesOf: (stored = cluster) => valuesOf(stored),
    form: { values, setValues: change },
    action: save,
    labels: { labels: t('labels'), poolLabel: t('poolLabel'), comparisonOperators: t('comparison') },
    show: (item) => (typeof item === 'boolean' ? t(item ? 'admission.on' : 'admission.off') : null),
  });
  // It follows other people's changes until its reader starts to edit.
  useDidUpdate(() => {
    if (!isDirty) load(cluster);
  }, [cluster.resourceVersion]);
  return (
    <Panel title={t('settings')}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const body = {
            labels: labelsOf(labels),
            poolLabel: poolLabel.trim() || null,
            comparisonOperators,
            admission,
          };
          save.mutate({ params: { name: cluster.name, resourceVersion }, body }, { onSuccess: load });
        }}
      >
        <Stack>
          <LabelsInput value={labels} onChange={(texts) => change({ labels: texts })} readOnly={readOnly} />
          <TextInput
            label={t('poolLabel')}
            description={t('poolLabelHint')}
            placeholder={t('detect')}
            spellCheck={false}
            readOnly={readOnly}
            value={poolLabel}
            onChange={(event) => change({ poolLabel: event.currentTarget.value })}
          />
          <Checkbox
            label={t('comparison')}
            description={t('comparisonHint')}
            styles={{ description: { fontSize: 'var(--mantine-font-size-xs)' } }}
            disabled={readOnly}
            checked={comparisonOperators}
            onChange={(event) => change({ comparisonOperators: event.currentTarget.checked })}
          />
          <AdmissionInput value={admission} onChange={change} readOnly={readOnly} />
          {notice ?? <ErrorNotice error={save.error} />}
          <div>
            <ActionButton needs="admin" type="submit" loading={save.isPending}>
              {kit('save')}
            </ActionButton>
          </div>
        </Stack>
      </form>
    </Panel>
  );
}
