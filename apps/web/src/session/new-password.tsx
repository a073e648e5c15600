import { PasswordInput, type PasswordInputProps } from '@mantine/core';
import { newPassword } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';

const length = newPassword.minLength ?? 0;

type Field = 'password' | 'repeated';
type Rule = (value: string, values: { readonly password: string }) => string | null;

export function useNewPasswordRules(): Record<Field, Rule> {
  const t = useTranslations('session');
  return {
    password: (password) => (password.length < length ? t('passwordTooShort', { length }) : null),
    repeated: (repeated, { password }) => (repeated === password ? null : t('passwordsDiffer')),
  };
}

interface NewPasswordFieldsProps {
  readonly form: { readonly getInputProps: (field: Field) => PasswordInputProps };
  readonly label: string;
}

export function NewPasswordFields({ form, label }: NewPasswordFieldsProps): ReactNode {
  const t = useTranslations('session');
  const field = { autoComplete: 'new-password', required: true, withAsterisk: false };
  return (
    <>
      <PasswordInput
        label={label}
        description={t('passwordHint', { length })}
        {...field}
        {...form.getInputProps('password')}
      />
      <PasswordInput label={t('repeatPassword')} {...field} {...form.getInputProps('repeated')} />
    </>
  );
}
