'use client';

import { Button, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { acceptInvite, inspectInvite } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { isWithdrawn } from '../api/client';
import { useAction } from '../api/use-action';
import { useOperation } from '../api/use-operation';
import { useReason } from '../i18n/use-reason';
import { ErrorNotice } from '../kit/notice';
import { QueryBoundary } from '../kit/query-boundary';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { enter } from './enter';
import { NewPasswordFields, useNewPasswordRules } from './new-password';
import { PublicFrame } from './public-frame';
import { useLinkToken } from './use-link-token';

/** Where both an invitation and a password reset lead. */
export function InvitePage(): ReactNode {
  const token = useLinkToken();
  return <Invitation key={token} token={token} />;
}

function Invitation({ token }: { readonly token: string }): ReactNode {
  const t = useTranslations('session');
  const sentence = useReason();
  const form = useForm({ initialValues: { password: '', repeated: '' }, validate: useNewPasswordRules() });
  const accept = useAction(acceptInvite, { inlineError: true, onSuccess: () => enter() });
  const leaving = accept.isPending || accept.isSuccess;
  const invitee = useOperation(inspectInvite, undefined, { body: { token }, enabled: !leaving });

  if (invitee.error && isWithdrawn(invitee.error)) {
    return (
      <PublicFrame title={t('inviteUnusable')} description={sentence(invitee.error)}>
        <Button component={Link} href={links.signIn()} size="sm">
          {t('signIn')}
        </Button>
      </PublicFrame>
    );
  }
  return (
    <PublicFrame title={t('inviteTitle')} description={t('inviteDescription')}>
      <QueryBoundary query={invitee}>
        {({ name }) => (
          <form onSubmit={form.onSubmit(({ password }) => accept.mutate({ body: { token, password } }))}>
            <Stack>
              <TextInput label={t('name')} autoComplete="username" variant="filled" readOnly value={name} />
              <NewPasswordFields form={form} label={t('password')} />
              <ErrorNotice error={accept.error} />
              <Button type="submit" size="sm" loading={leaving}>
                {t('acceptInvite')}
              </Button>
            </Stack>
          </form>
        )}
      </QueryBoundary>
    </PublicFrame>
  );
}
