import { Button, Tooltip, type ButtonProps } from '@mantine/core';
import type { RoleRule } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { holds, useSession } from '../api/use-session';
import { Link } from '../navigation/link';
import { useScope } from '../navigation/use-scope';

/** Why the reader cannot make a change that needs this right, or null. */
export function useRefusal(needs: RoleRule): string | null {
  const t = useTranslations('kit');
  const session = useSession();
  const { at } = useScope();
  if (!holds(session, needs)) return t(`needs.${needs}`);
  if (needs === 'read' || needs === 'audit') return null;
  if (session.readOnly && needs === 'edit') return t('serverReadOnly');
  return at === undefined ? null : t('pastReadOnly');
}

interface ActionButtonProps extends ButtonProps {
  readonly needs: RoleRule;
  /** Another reason why it cannot be used now. */
  readonly refusal?: string | null | false;
  readonly href?: string;
  readonly type?: 'button' | 'submit';
  readonly onClick?: () => void;
}

/** When refused it stays in the tab order, and says why. */
export function ActionButton({
  needs,
  refusal,
  href,
  type,
  onClick,
  ...button
}: ActionButtonProps): ReactNode {
  const why = useRefusal(needs) ?? refusal;
  if (why) {
    return (
      <Tooltip label={why}>
        <Button {...button} data-disabled aria-disabled aria-description={why} />
      </Tooltip>
    );
  }
  if (href === undefined) return <Button {...button} type={type ?? 'button'} onClick={onClick} />;
  return <Button {...button} component={Link} href={href} />;
}
