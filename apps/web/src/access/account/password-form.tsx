import { Button, PasswordInput, Stack } from '@mantine/core';
import { useForm } from '@mantine/form';
import { changePassword } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { ErrorNotice } from '../../kit/notice';
import { NewPasswordFields, useNewPasswordRules } from '../../session/new-password';

export function PasswordForm({ name }: { readonly name: string }): ReactNode {
  const t = useTranslations('access');
  const form = useForm({
    initialValues: { current: '', password: '', repeated: '' },
    validate: useNewPasswordRules(),
  });
  const change = useAction(changePassword, {
    inlineError: true,
    done: t('account.changed'),
    onSuccess: form.reset,
  });
  return (
    <form
      onSubmit={form.onSubmit(({ current, password }) =>
        change.mutate({ body: { currentPassword: current, newPassword: password } }),
      )}
    >
      {/* Tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={name} />
      <Stack gap="sm">
        <PasswordInput
          label={t('account.current')}
          autoComplete="current-password"
          required
          withAsterisk={false}
          {...form.getInputProps('current')}
        />
        <NewPasswordFields form={form} label={t('account.new')} />
        <ErrorNotice error={change.error} />
        <div>
          <Button type="submit" variant="default" loading={change.isPending}>
            {t('account.change')}
          </Button>
        </div>
      </Stack>
    </form>
  );
}
