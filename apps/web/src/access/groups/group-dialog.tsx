import { emptyGroupVersion, putGroup, type Grant, type Group } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { FormDialog } from '../form-dialog';
import { GrantEditor } from '../grants/grant-editor';
import { useVersionedGrants } from '../grants/use-versioned-grants';
import { NameInput } from '../name-input';
import { useGroups } from '../use-holders';

export function GroupDialog({
  group,
  onClose,
}: {
  readonly group?: Group;
  readonly onClose: () => void;
}): ReactNode {
  const t = useTranslations('access');
  const [name, setName] = useState(group?.name ?? '');
  const [grants, setGrants] = useState<readonly Grant[]>(group?.grants ?? []);
  const put = useAction(putGroup, { inlineError: true, done: t('saved'), onSuccess: onClose });
  const { resourceVersion = emptyGroupVersion, notice } = useVersionedGrants(
    group,
    { grants },
    (merged) => setGrants(merged.grants),
    put,
  );
  // Saving would replace that group's grants unseen.
  const taken = useGroups().items.some(
    (other) =>
      resourceVersion === emptyGroupVersion &&
      !group &&
      other.name === name.trim() &&
      other.grants.length > 0,
  );
  return (
    <FormDialog
      title={group ? t('editTitle', { name }) : t('groups.add')}
      confirmLabel={t('save')}
      action={put}
      notice={notice}
      onConfirm={() => {
        if (!taken) put.mutate({ params: { name, resourceVersion }, body: { grants } });
      }}
      onClose={onClose}
    >
      {!group && (
        <NameInput
          hint={t('groups.nameHint')}
          error={taken && !put.isPending && t('groups.taken')}
          value={name}
          onChange={setName}
        />
      )}
      <GrantEditor grants={grants} onChange={setGrants} />
    </FormDialog>
  );
}
