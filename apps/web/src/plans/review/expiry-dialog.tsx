import { extendPlan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { ConfirmDialog } from '../../kit/dialog';
import { InstantInput } from '../../kit/instant-input';

interface ExpiryDialogProps extends Pick<
  ComponentProps<typeof ConfirmDialog>,
  'title' | 'confirmLabel' | 'action' | 'onClose'
> {
  /** The present expiry. An hour after it is proposed. */
  readonly from?: string;
  readonly onConfirm: (expiresAt: string) => void;
}

const hourMs = 3_600_000;

export function ExpiryDialog({ from = '', onConfirm, ...dialog }: ExpiryDialogProps): ReactNode {
  const t = useTranslations('planReview');
  const [until, setUntil] = useState(() => new Date((Date.parse(from) || Date.now()) + hourMs).toISOString());
  return (
    <ConfirmDialog {...dialog} opened onConfirm={() => onConfirm(until)}>
      <InstantInput data-autofocus required label={t('until')} value={until} onChange={setUntil} />
    </ConfirmDialog>
  );
}

export function ExtendDialog({
  id,
  from,
  seen,
  onClose,
}: {
  readonly id: string;
  readonly from: string;
  /** The plan's `updatedAt`, where it was read. */
  readonly seen?: string;
  readonly onClose: () => void;
}): ReactNode {
  const t = useTranslations('planReview');
  // As it was when the dialog opened, so that a colleague's newer expiry is not overwritten.
  const [updatedAt] = useState(seen);
  const extend = useAction(extendPlan, { inlineError: true, done: t('extended'), onSuccess: onClose });
  return (
    <ExpiryDialog
      title={t('extendTitle')}
      confirmLabel={t('actions.extend')}
      from={from}
      action={extend}
      onConfirm={(expiresAt) => extend.mutate({ params: { id }, body: { expiresAt, updatedAt } })}
      onClose={onClose}
    />
  );
}
