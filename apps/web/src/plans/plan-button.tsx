import type { ButtonProps } from '@mantine/core';
import { type Plan, type RoleRule } from '@taintdeck/contract';
import { useTranslations, type Messages } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { ActionButton } from '../kit/action-button';

type Action = keyof Messages['planReview']['actions'];

const rights: Partial<Record<Action, RoleRule>> = {
  approve: 'approve',
  reject: 'approve',
  'break-glass': 'admin',
};

interface PlanButtonProps extends ButtonProps {
  readonly plan: Plan;
  readonly name: Action;
  /** Another reason why it cannot be used now. */
  readonly refusal?: string | false;
  readonly onClick: () => void;
}

/** Absent where the plan's status rules the action out; disabled, with the server's reason, where the reader may not. */
export function PlanButton({ plan, name, refusal, children, ...button }: PlanButtonProps): ReactNode {
  const t = useTranslations('planReview.actions');
  const sentence = useReason();
  const action = plan.actions.find((open) => open.name === name);
  if (!action) return null;
  return (
    <ActionButton
      variant="default"
      {...button}
      needs={rights[name] ?? 'edit'}
      refusal={action.refusal ? sentence(action.refusal) : refusal}
    >
      {children ?? t(name)}
    </ActionButton>
  );
}
