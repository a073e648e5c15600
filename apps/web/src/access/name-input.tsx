import { TextInput } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';

interface NameInputProps {
  readonly hint: string;
  readonly value: string;
  readonly error?: string | false;
  readonly onChange: (name: string) => void;
}

export function NameInput({ hint, onChange, ...input }: NameInputProps): ReactNode {
  return (
    <TextInput
      {...input}
      data-autofocus
      label={useTranslations('access')('name')}
      description={hint}
      required
      withAsterisk={false}
      maxLength={200}
      autoComplete="off"
      autoCapitalize="none"
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}
