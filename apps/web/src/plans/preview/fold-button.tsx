import { UnstyledButton } from '@mantine/core';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './impact.module.css';

interface FoldButtonProps {
  readonly open: boolean;
  readonly onClick: () => void;
  readonly children: string;
}

export function FoldButton({ open, onClick, children }: FoldButtonProps): ReactNode {
  const Chevron = open ? IconChevronDown : IconChevronRight;
  return (
    <UnstyledButton className={classes.fold} aria-expanded={open} onClick={onClick}>
      {children}
      <Chevron size={14} aria-hidden />
    </UnstyledButton>
  );
}
