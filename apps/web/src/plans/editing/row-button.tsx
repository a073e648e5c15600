import { ActionIcon } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';

interface RowButtonProps {
  readonly icon: Icon;
  readonly label: string;
  /** It keeps the focus, as when a row has been moved to the top by keyboard. */
  readonly disabled?: boolean;
  readonly onClick: () => void;
}

export function RowButton({ icon: Icon, label, disabled = false, onClick }: RowButtonProps): ReactNode {
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      size={30}
      aria-label={label}
      title={label}
      aria-disabled={disabled}
      data-disabled={disabled || undefined}
      bg={disabled ? 'none' : undefined}
      onClick={disabled ? undefined : onClick}
    >
      <Icon size={15} aria-hidden />
    </ActionIcon>
  );
}
