import { refreshPlan, type Draft, type Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { useNow } from '../../kit/time';
import { useNavigate } from '../../navigation/link';
import { links } from '../../navigation/links';
import { ExpiryDialog } from './expiry-dialog';
import { StartDialog } from './start-dialog';

export type PreviewChanges = Draft<(typeof refreshPlan)['body']>;

interface FreshPreview {
  readonly isPending: boolean;
  readonly dialog: ReactNode;
  /** Asks first for each of the plan's times that needs a new answer. */
  readonly begin: (changes?: PreviewChanges) => void;
}

export function useFreshPreview(plan: Plan, onSettled: (failure: Error | null) => void): FreshPreview {
  const t = useTranslations('planReview');
  const navigate = useNavigate();
  const now = useNow();
  const [asking, setAsking] = useState<{ about: 'start' | 'expiry'; changes: PreviewChanges } | null>(null);
  const refresh = useAction(refreshPlan, {
    inlineError: true,
    onSuccess: ({ id }) => navigate(links.plan(id)),
  });
  const close = (): void => setAsking(null);
  const send = (body: PreviewChanges): void =>
    refresh.mutate(
      { params: { id: plan.id }, body },
      {
        onSettled: (_plan, failure) => {
          close();
          onSettled(failure);
        },
      },
    );
  const checkExpiry = (changes: PreviewChanges): void => {
    const start = changes.startAt ? Date.parse(changes.startAt) : now;
    if (plan.expiresAt !== null && Date.parse(plan.expiresAt) <= start)
      setAsking({ about: 'expiry', changes });
    else send(changes);
  };
  const begin = (changes?: PreviewChanges): void => {
    const { startAt, status, appliedAt } = plan;
    const hasTime = startAt !== null && appliedAt === null && (!changes || Date.parse(startAt) <= now);
    if (hasTime || status === 'scheduled') setAsking({ about: 'start', changes: { ...changes } });
    else checkExpiry({ ...changes });
  };
  const dialog =
    asking &&
    (asking.about === 'start' ? (
      <StartDialog
        plan={plan}
        action={refresh}
        onConfirm={(startAt) => checkExpiry({ ...asking.changes, startAt })}
        onClose={close}
      />
    ) : (
      <ExpiryDialog
        title={t(asking.changes.startAt ? 'refreshAfterStart' : 'refreshTitle')}
        confirmLabel={t('actions.refresh')}
        from={asking.changes.startAt}
        action={refresh}
        onConfirm={(expiresAt) => send({ ...asking.changes, expiresAt })}
        onClose={close}
      />
    ));
  return { isPending: refresh.isPending, dialog, begin };
}
