import { VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './navigation-badge.module.css';
import type { Tone } from './status';

interface NavigationBadgeProps {
  readonly count: number;
  /** What is counted, in words: "3 plans await approval". */
  readonly label: string;
  readonly tone?: Tone;
}

export function NavigationBadge({ count, label, tone = 'neutral' }: NavigationBadgeProps): ReactNode {
  if (count === 0) return null;
  return (
    <span className={classes.badge} data-tone={tone} title={label}>
      <span aria-hidden>{count > 99 ? '99+' : count}</span>
      <VisuallyHidden>{label}</VisuallyHidden>
    </span>
  );
}
