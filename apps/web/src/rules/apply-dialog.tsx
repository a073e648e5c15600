import { Checkbox, Textarea } from '@mantine/core';
import { applyPoolRules } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { ConfirmDialog } from '../kit/dialog';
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
  const changes = check.data;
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
      onConfirm={() => action.mutate({ body: { ...file, dryRun: !changes } })}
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
