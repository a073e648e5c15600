import { NativeSelect, SimpleGrid } from '@mantine/core';
import { createToken, updateToken, type ApiToken, type Grant, type OutputOf } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { useSession } from '../../api/use-session';
import { FormDialog } from '../form-dialog';
import { GrantEditor } from '../grants/grant-editor';
import { useVersionedGrants } from '../grants/use-versioned-grants';
import { NameInput } from '../name-input';

export type NewToken = OutputOf<typeof createToken>;

interface TokenDialogProps {
  /** Without one, it creates. */
  readonly token?: ApiToken;
  readonly onCreated?: (token: NewToken) => void;
  readonly onClose: () => void;
}

const lifetimesInDays = [1, 7, 30, 90, 365];
const dayMs = 24 * 3_600_000;

export function TokenDialog({ token, onCreated, onClose }: TokenDialogProps): ReactNode {
  const t = useTranslations('access');
  const own = useSession().actor?.grants;
  const [name, setName] = useState('');
  const [days, setDays] = useState(90);
  const [grants, setGrants] = useState<readonly Grant[]>(token?.grants ?? []);
  const update = useAction(updateToken, { inlineError: true, done: t('saved'), onSuccess: onClose });
  const { resourceVersion, notice } = useVersionedGrants(
    token,
    { grants },
    (merged) => setGrants(merged.grants),
    update,
  );
  const create = useAction(createToken, {
    inlineError: true,
    onSuccess: (created) => {
      onClose();
      onCreated?.(created);
    },
  });
  return (
    <FormDialog
      title={token ? t('editTitle', { name: token.name }) : t('tokens.create')}
      confirmLabel={t(token ? 'save' : 'tokens.confirm')}
      action={token ? update : create}
      notice={notice}
      onConfirm={() => {
        const expiresAt = new Date(Date.now() + days * dayMs).toISOString();
        if (token) update.mutate({ params: { id: token.id, resourceVersion }, body: { grants } });
        else create.mutate({ body: { name, grants, expiresAt } });
      }}
      onClose={onClose}
    >
      {!token && (
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <NameInput hint={t('tokens.nameHint')} value={name} onChange={setName} />
          <NativeSelect
            label={t('tokens.expires')}
            description={t('tokens.expiryHint')}
            data={lifetimesInDays.map((count) => ({
              value: String(count),
              label: t('tokens.inDays', { count }),
            }))}
            value={String(days)}
            onChange={({ currentTarget }) => setDays(Number(currentTarget.value))}
          />
        </SimpleGrid>
      )}
      <GrantEditor
        grants={grants}
        offered={own?.filter(({ role }) => role !== 'admin')}
        onChange={setGrants}
      />
    </FormDialog>
  );
}
