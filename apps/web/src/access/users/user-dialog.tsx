import { SimpleGrid, TagsInput } from '@mantine/core';
import { inviteUser, updateUser, type Grant, type Invitation, type User } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { FormDialog } from '../form-dialog';
import { GrantEditor } from '../grants/grant-editor';
import { useVersionedGrants } from '../grants/use-versioned-grants';
import { NameInput } from '../name-input';
import { useGroups } from '../use-holders';

interface UserDialogProps {
  /** Without one, it invites. */
  readonly user?: User;
  readonly onInvited?: (invitation: Invitation) => void;
  readonly onClose: () => void;
}

export function UserDialog({ user, onInvited, onClose }: UserDialogProps): ReactNode {
  const t = useTranslations('access');
  const known = useGroups().items.map((group) => group.name);
  const [name, setName] = useState('');
  const [groups, setGroups] = useState([...(user?.groups ?? [])]);
  const [grants, setGrants] = useState<readonly Grant[]>(user?.grants ?? []);
  const update = useAction(updateUser, { inlineError: true, done: t('saved'), onSuccess: onClose });
  const invite = useAction(inviteUser, {
    inlineError: true,
    onSuccess: (invitation) => {
      onClose();
      onInvited?.(invitation);
    },
  });
  const { resourceVersion, notice } = useVersionedGrants(
    user,
    { grants, groups },
    (merged) => {
      setGrants(merged.grants);
      setGroups(merged.groups);
    },
    update,
  );
  const isLocal = user === undefined || user.source === 'local';
  return (
    <FormDialog
      title={user ? t('editTitle', { name: user.name }) : t('users.invite')}
      confirmLabel={t(user ? 'save' : 'users.createLink')}
      action={user ? update : invite}
      notice={notice}
      onConfirm={() => {
        if (user)
          update.mutate({
            params: { id: user.id, resourceVersion },
            body: { grants, groups: isLocal ? groups : undefined },
          });
        else invite.mutate({ body: { name, grants, groups } });
      }}
      onClose={onClose}
    >
      <SimpleGrid cols={{ base: 1, xs: user ? 1 : 2 }}>
        {!user && <NameInput hint={t('users.nameHint')} value={name} onChange={setName} />}
        <TagsInput
          label={t('tabs.groups')}
          description={t(isLocal ? 'users.groupsHint' : 'users.providerGroups')}
          // A directory's group names hold commas.
          splitChars={[]}
          data={known}
          readOnly={!isLocal}
          value={groups}
          onChange={setGroups}
        />
      </SimpleGrid>
      <GrantEditor grants={grants} onChange={setGrants} />
    </FormDialog>
  );
}
