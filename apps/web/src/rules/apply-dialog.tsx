import { Checkbox, Textarea } from '@mantine/core';
import { ApiError, applyPoolRules } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { ConfirmDialog } from '../kit/dialog';
import { Notice } from '../kit/notice';
import { Facts } from '../kit/page';
import { exactText } from './exact-text';

const example = 'rules:\n  - name: gpu-for-ml\n    selector: pool=gpu\n    carry: dedicated=ml:NoSchedule';
const outcomes = ['created', 'changed', 'deleted', 'unchanged'] as const;

/** Shows what a file would change before it does. */
export function ApplyDialog({ onClose }: { readonly onClose: () => void }): ReactNode {
  const t = useTranslations('rules');
  const [file, setFile] = useState({ yaml: '', prune: false });
  const check = useAction(applyPoolRules, { inlineError: true });
  const apply = useAction(applyPoolRules, { done: t('applied'), inlineError: true, onSuccess: onClose });
  // The rules are no longer those that were checked, so the file is checked again.
  const isStale = apply.error instanceof ApiError && apply.error.reason.code === 'changed_since_read';
  const changes = isStale ? undefined : check.data;
  const action = changes ? apply : check;
  const edit = (edited: Partial<typeof file>): void => {
    setFile({ ...file, ...edited });
    check.reset();
    apply.reset();
  };
  return (
    <ConfirmDialog
      opened
      title={t('apply')}
      confirmLabel={t(changes ? 'apply' : 'check')}
      danger={Boolean(changes?.deleted.length)}
      action={action}
      notice={isStale ? <Notice tone="bad">{t('changedSinceCheck')}</Notice> : null}
      onConfirm={() => {
        apply.reset();
        action.mutate({
          params: { resourceVersion: changes?.resourceVersion },
          body: { ...file, dryRun: !changes },
        });
      }}
      onClose={onClose}
    >
      <Textarea
        {...exactText}
        data-autofocus
        required
        rows={12}
        label={t('yaml')}
        placeholder={example}
        value={file.yaml}
        onChange={(event) => edit({ yaml: event.currentTarget.value })}
      />
      <Checkbox
        label={t('prune')}
        checked={file.prune}
        onChange={(event) => edit({ prune: event.currentTarget.checked })}
      />
      {changes && (
        <Facts
          facts={outcomes.map(
            (each) => changes[each].length > 0 && [t(`outcomes.${each}`), changes[each].join(', ')],
          )}
        />
      )}
    </ConfirmDialog>
  );
}
