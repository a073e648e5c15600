import { Checkbox, Stack, TextInput } from '@mantine/core';
import { updateCluster, type Cluster } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useRole } from '../api/use-session';
import { ActionButton } from '../kit/action-button';
import { ErrorNotice } from '../kit/notice';
import { Panel } from '../kit/page';
import { AdmissionInput } from './admission-input';
import { labelsOf, labelTexts } from './label-texts';
import { LabelsInput } from './labels-input';

export function ClusterSettings({
  cluster: { name, labels, settings },
}: {
  readonly cluster: Cluster;
}): ReactNode {
  const t = useTranslations('clusters');
  const kit = useTranslations('kit');
  const readOnly = !useRole('admin');
  const [texts, setTexts] = useState(() => labelTexts(labels));
  const [poolLabel, setPoolLabel] = useState(settings.poolLabel ?? '');
  const [comparisonOperators, setComparisonOperators] = useState(settings.comparisonOperators);
  const [admission, setAdmission] = useState(settings.admission);
  const save = useAction(updateCluster, { inlineError: true, done: t('saved') });
  return (
    <Panel title={t('settings')}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const body = {
            labels: labelsOf(texts),
            poolLabel: poolLabel.trim() || null,
            comparisonOperators,
            admission,
          };
          save.mutate({ params: { name }, body });
        }}
      >
        <Stack>
          <LabelsInput value={texts} onChange={setTexts} readOnly={readOnly} />
          <TextInput
            label={t('poolLabel')}
            description={t('poolLabelHint')}
            placeholder={t('detect')}
            spellCheck={false}
            readOnly={readOnly}
            value={poolLabel}
            onChange={(event) => setPoolLabel(event.currentTarget.value)}
          />
          <Checkbox
            label={t('comparison')}
            description={t('comparisonHint')}
            styles={{ description: { fontSize: 'var(--mantine-font-size-xs)' } }}
            disabled={readOnly}
            checked={comparisonOperators}
            onChange={(event) => setComparisonOperators(event.currentTarget.checked)}
          />
          <AdmissionInput value={admission} onChange={setAdmission} readOnly={readOnly} />
          <ErrorNotice error={save.error} />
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
