'use client';

import { Button } from '@mantine/core';
import { signInByLink } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { ErrorNotice } from '../kit/notice';
import { enter } from './enter';
import { PublicFrame } from './public-frame';
import { useLinkToken } from './use-link-token';

/** It waits for a press, so that a chat's preview of the link does not use it up. */
export function RecoveryPage(): ReactNode {
  const token = useLinkToken();
  return <Recovery key={token} token={token} />;
}

function Recovery({ token }: { readonly token: string }): ReactNode {
  const t = useTranslations('session');
  const action = useAction(signInByLink, { inlineError: true, onSuccess: () => enter() });
  return (
    <PublicFrame title={t('recoveryTitle')} description={t('recoveryDescription')}>
      <ErrorNotice error={action.error} />
      <Button
        size="sm"
        loading={action.isPending || action.isSuccess}
        onClick={() => action.mutate({ body: { token } })}
      >
        {t('signIn')}
      </Button>
    </PublicFrame>
  );
}
