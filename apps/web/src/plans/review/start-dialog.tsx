import { Text } from '@mantine/core';
import type { Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { ConfirmDialog } from '../../kit/dialog';
import { InstantInput } from '../../kit/instant-input';

interface StartDialogProps extends Pick<ComponentProps<typeof ConfirmDialog>, 'action' | 'onClose'> {
  readonly plan: Plan;
  readonly onConfirm: (startAt: string | undefined) => void;
}

/** Asks for the start of a fresh preview. */
export function StartDialog({ plan, onConfirm, ...dialog }: StartDialogProps): ReactNode {
  const t = useTranslations('planReview');
  const [ahead] = useState(() => (plan.startAt && Date.parse(plan.startAt) > Date.now() ? plan.startAt : ''));
  const [startAt, setStartAt] = useState(ahead);
  return (
    <ConfirmDialog
      {...dialog}
      opened
      title={t('start.title')}
      confirmLabel={t('actions.refresh')}
      onConfirm={() => onConfirm(startAt || undefined)}
    >
      {plan.status === 'scheduled' && <Text>{t('start.replaces')}</Text>}
      <InstantInput
        data-autofocus
        required={ahead !== ''}
        label={t('start.at')}
        description={ahead === '' && t('start.optional')}
        value={startAt}
        onChange={setStartAt}
      />
    </ConfirmDialog>
  );
}
