import type { ButtonProps } from '@mantine/core';
import { type Plan, type RoleRule } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { ActionButton } from '../../kit/action-button';
import type { en } from './messages.en';

type Action = keyof typeof en.actions;

const rights: Partial<Record<Action, RoleRule>> = {
  approve: 'approve',
  reject: 'approve',
  'break-glass': 'admin',
};

interface PlanButtonProps extends ButtonProps {
  readonly plan: Plan;
  readonly name: Action;
  readonly onClick: () => void;
}

/** Absent where the plan's status rules the action out; disabled, with the server's reason, where the reader may not. */
export function PlanButton({ plan, name, children, ...button }: PlanButtonProps): ReactNode {
  const t = useTranslations('planReview.actions');
  const sentence = useReason();
  const action = plan.actions.find((open) => open.name === name);
  if (!action) return null;
  return (
    <ActionButton
      variant="default"
      {...button}
      needs={rights[name] ?? 'edit'}
      refusal={action.refusal && sentence(action.refusal)}
    >
      {children ?? t(name)}
    </ActionButton>
  );
}
