import { Menu, Text } from '@mantine/core';
import { revokeToken, type ApiToken } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { ConfirmDialog } from '../../kit/dialog';
import { RowMenu } from '../row-menu';
import { TokenDialog } from './token-dialog';

export function TokenActions({ token }: { readonly token: ApiToken }): ReactNode {
  const t = useTranslations('access');
  const { id, name } = token;
  const [open, setOpen] = useState<'edit' | 'revoke' | null>(null);
  const close = (): void => setOpen(null);
  const revoke = useAction(revokeToken, {
    inlineError: true,
    done: t('tokens.revoked', { name }),
    onSuccess: close,
  });
  return (
    <>
      <RowMenu name={name}>
        <Menu.Item onClick={() => setOpen('edit')}>{t('edit')}</Menu.Item>
        <Menu.Item color="red" onClick={() => setOpen('revoke')}>
          {t('tokens.revoke')}
        </Menu.Item>
      </RowMenu>
      {open === 'edit' && <TokenDialog token={token} onClose={close} />}
      <ConfirmDialog
        opened={open === 'revoke'}
        danger
        title={t('tokens.revokeTitle', { name })}
        confirmLabel={t('tokens.revoke')}
        action={revoke}
        onConfirm={() => revoke.mutate({ params: { id } })}
        onClose={close}
      >
        <Text>{t('tokens.revokeText')}</Text>
      </ConfirmDialog>
    </>
  );
}
