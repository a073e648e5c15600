import { Button, Group, Text, TextInput } from '@mantine/core';
import { muteFinding, type Finding } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useReason } from '../i18n/use-reason';
import { ConfirmDialog } from '../kit/dialog';
import { InstantInput } from '../kit/instant-input';
import { Notice } from '../kit/notice';

const inDays = (days: number): string => new Date(Date.now() + days * 86_400_000).toISOString();

interface MuteDialogProps {
  readonly finding: Finding;
  readonly onClose: () => void;
}

export function MuteDialog({ finding, onClose }: MuteDialogProps): ReactNode {
  const t = useTranslations('findings');
  const sentence = useReason();
  const [reason, setReason] = useState('');
  const [until, setUntil] = useState(() => inDays(7));
  // The list goes on updating behind the dialog, and a mute must cover only what its author has read.
  const [seen, setSeen] = useState(finding);
  const hasChanged = finding.resourceVersion !== seen.resourceVersion;
  const mute = useAction(muteFinding, { done: t('mutedDone'), inlineError: true, onSuccess: onClose });
  return (
    <ConfirmDialog
      opened
      title={t('muteTitle')}
      confirmLabel={t('muteConfirm')}
      action={mute}
      notice={
        hasChanged ? (
          <Notice tone="warn" title={t('changedWhileMuting')}>
            <div>{sentence(finding.reason)}</div>
            <Button
              variant="default"
              mt="xs"
              onClick={() => {
                setSeen(finding);
                mute.reset();
              }}
            >
              {t('muteLatest')}
            </Button>
          </Notice>
        ) : null
      }
      onConfirm={() =>
        mute.mutate({
          params: { id: seen.id, resourceVersion: seen.resourceVersion },
          body: { reason, until },
        })
      }
      onClose={onClose}
    >
      <Text>
        <b>{seen.subject.name}</b> · {sentence(seen.reason)}
      </Text>
      <TextInput
        data-autofocus
        required
        maxLength={2000}
        label={t('muteReason')}
        value={reason}
        onChange={(event) => setReason(event.currentTarget.value)}
      />
      <div>
        <InstantInput required label={t('muteUntil')} value={until} onChange={setUntil} />
        <Group gap={6} mt={6}>
          {[1, 7, 30, 90].map((count) => (
            <Button key={count} variant="default" size="compact-xs" onClick={() => setUntil(inDays(count))}>
              {t('days', { count })}
            </Button>
          ))}
        </Group>
      </div>
      <Text c="dimmed" size="xs">
        {t('muteHint')}
      </Text>
    </ConfirmDialog>
  );
}
