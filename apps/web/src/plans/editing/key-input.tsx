import { Autocomplete, type AutocompleteProps } from '@mantine/core';
import { listTaintKeys, maxPageSize } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../../api/use-operation';
import { codeField } from './code-field';

/** A taint key, with those that the fleet's nodes carry as suggestions. */
export function KeyInput({
  onChange,
  ...input
}: AutocompleteProps & { readonly onChange: (key: string) => void }): ReactNode {
  const t = useTranslations('planEditor');
  const keys = useOperation(listTaintKeys, { limit: maxPageSize }, { topics: ['nodes'] }).data?.items ?? [];
  return (
    <Autocomplete
      {...codeField}
      flex="3 1 200px"
      label={t('key')}
      limit={8}
      data={keys.map(({ key }) => key)}
      {...input}
      onChange={(key) => onChange(key.trim())}
    />
  );
}
