import { Button, Group } from '@mantine/core';
import { ApiError, type PlanWarning } from '@taintdeck/contract';
import type { Reason } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { ActionButton } from '../../kit/action-button';
import { ErrorNotice, Notice } from '../../kit/notice';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';
import { WarningList } from '../preview/warning-list';
import { ExtendDialog } from './expiry-dialog';

/** The plan itself shows these, with what to do next. */
const shownByThePlan = ['plan_stale', 'approval_required'];

/** Why a plan could not be made or started, with the way on where there is one. */
export function PlanError({ error }: { readonly error: Error | null }): ReactNode {
  const t = useTranslations('planPreview');
  if (!(error instanceof ApiError)) return <ErrorNotice error={error} />;
  if (shownByThePlan.includes(error.reason.code)) return null;
  if (error.reason.code === 'expiry_pending') return <PendingExpiry reason={error.reason} />;
  const { blockers = [] } = (error.details ?? {}) as { blockers?: PlanWarning[] };
  return (
    <>
      <ErrorNotice error={error} />
      <WarningList title={t('blockers')} warnings={blockers} />
    </>
  );
}

function PendingExpiry({ reason }: { readonly reason: Reason }): ReactNode {
  const t = useTranslations('planReview');
  const sentence = useReason();
  const [extending, setExtending] = useState(false);
  const [id, expiresAt] = [String(reason.params.planId), String(reason.params.expiresAt)];
  return (
    <Notice tone="warn">
      {sentence(reason)}
      <Group gap="xs" mt="xs">
        <ActionButton needs="edit" onClick={() => setExtending(true)}>
          {t('extendOther')}
        </ActionButton>
        <Button variant="default" component={Link} href={links.plan(id)}>
          {t('openOther')}
        </Button>
      </Group>
      {extending && <ExtendDialog id={id} from={expiresAt} onClose={() => setExtending(false)} />}
    </Notice>
  );
}
