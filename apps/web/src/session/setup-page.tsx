'use client';

import { Button, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { createFirstAdmin } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useSession } from '../api/use-session';
import { ErrorNotice } from '../kit/notice';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { enter } from './enter';
import { NewPasswordFields, useNewPasswordRules } from './new-password';
import { PublicFrame } from './public-frame';
import { SignOnSetup } from './sign-on-setup';
import { useLinkToken } from './use-link-token';

export function SetupPage(): ReactNode {
  const token = useLinkToken();
  return <Setup key={token} linkToken={token} />;
}

function Setup({ linkToken }: { readonly linkToken: string }): ReactNode {
  const t = useTranslations('session');
  const { setupRequired, localPasswords } = useSession();
  const form = useForm({
    initialValues: { token: linkToken, name: '', password: '', repeated: '' },
    validate: useNewPasswordRules(),
  });
  const action = useAction(createFirstAdmin, { inlineError: true, onSuccess: () => enter() });

  if (!setupRequired && !action.isSuccess) {
    return (
      <PublicFrame title={t('alreadySetUp')} description={t('linkWorksOnce')}>
        <Button component={Link} href={links.signIn()} size="sm">
          {t('signIn')}
        </Button>
      </PublicFrame>
    );
  }
  if (!localPasswords) return <SignOnSetup linkToken={linkToken} />;
  const required = { required: true, withAsterisk: false };
  return (
    <PublicFrame title={t('setupTitle')} description={t('setupDescription')}>
      <form onSubmit={form.onSubmit(({ repeated, ...body }) => action.mutate({ body }))}>
        <Stack>
          {(linkToken === '' || action.isError) && (
            <TextInput
              label={t('token')}
              description={t('tokenHint')}
              autoComplete="off"
              {...required}
              {...form.getInputProps('token')}
            />
          )}
          <TextInput
            label={t('name')}
            description={t('nameHint')}
            autoComplete="username"
            autoCapitalize="none"
            autoFocus
            {...required}
            {...form.getInputProps('name')}
          />
          <NewPasswordFields form={form} label={t('password')} />
          <ErrorNotice error={action.error} />
          <Button type="submit" size="sm" loading={action.isPending || action.isSuccess}>
            {t('createAdmin')}
          </Button>
        </Stack>
      </form>
    </PublicFrame>
  );
}
