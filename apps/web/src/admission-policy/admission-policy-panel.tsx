import { Group, Stack, Text } from '@mantine/core';
import { getAdmissionPolicyStatus, type AdmissionPolicyStatus, type Cluster } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { useReason } from '../i18n/use-reason';
import { ActionButton } from '../kit/action-button';
import { Dialog } from '../kit/dialog';
import { Notice } from '../kit/notice';
import { Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { Status, type Tone } from '../kit/status';
import { PolicyManifest } from './policy-manifest';
import { PolicyRehearsal } from './policy-rehearsal';
import { PolicySettingsForm } from './policy-settings-form';

const tones: Record<AdmissionPolicyStatus['state'], Tone> = {
  absent: 'neutral',
  current: 'good',
  outdated: 'warn',
  unknown: 'neutral',
  unsupported: 'neutral',
};
const dialogs = ['get', 'rehearse', 'settings'] as const;

export function AdmissionPolicyPanel({ cluster: { name, error } }: { readonly cluster: Cluster }): ReactNode {
  const t = useTranslations('admissionPolicy');
  const sentence = useReason();
  const [dialog, setDialog] = useState<(typeof dialogs)[number] | null>(null);
  const close = (): void => setDialog(null);
  const query = useOperation(getAdmissionPolicyStatus, { name }, { everyMs: 10_000 });
  const status = query.data;
  return (
    <Panel
      title={t('title')}
      description={t('description')}
      actions={status && <Status tone={tones[status.state]}>{t(`states.${status.state}`)}</Status>}
    >
      <QueryBoundary query={query}>
        {({ state, mode, reasons }) => (
          <Stack gap="sm">
            {state === 'absent' && <Text c="dimmed">{t('absentText')}</Text>}
            {mode && <Text>{t(`installed.${mode}`)}</Text>}
            {/* The page already leads with why the cluster cannot be read. */}
            {state === 'unknown' && error ? (
              <Text c="dimmed">{t('clusterUnread')}</Text>
            ) : (
              reasons.map(sentence).map((text) => (
                <Notice key={text} tone={tones[state]}>
                  {text}
                </Notice>
              ))
            )}
            {state !== 'unsupported' && (
              <Group gap="xs">
                {dialogs.map((each) => (
                  <ActionButton key={each} needs="admin" variant="default" onClick={() => setDialog(each)}>
                    {t(each)}
                  </ActionButton>
                ))}
              </Group>
            )}
          </Stack>
        )}
      </QueryBoundary>
      <Dialog opened={dialog === 'get'} onClose={close} size="xl" title={t('getTitle', { name })}>
        <PolicyManifest name={name} installed={status?.mode ?? null} />
      </Dialog>
      <Dialog opened={dialog === 'rehearse'} onClose={close} size="xl" title={t('rehearsalTitle', { name })}>
        <PolicyRehearsal name={name} />
      </Dialog>
      <Dialog opened={dialog === 'settings'} onClose={close} size="lg" title={t('settingsTitle', { name })}>
        <PolicySettingsForm name={name} onDone={close} />
      </Dialog>
    </Panel>
  );
}
