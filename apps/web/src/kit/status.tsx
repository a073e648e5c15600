import {
  IconAlertOctagon,
  IconAlertTriangle,
  IconCircleCheck,
  IconCircleDashed,
  IconInfoCircle,
  type Icon,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './status.module.css';

export type Tone = 'neutral' | 'good' | 'warn' | 'bad' | 'info';

export const toneIcons: Record<Tone, Icon> = {
  neutral: IconCircleDashed,
  good: IconCircleCheck,
  warn: IconAlertTriangle,
  bad: IconAlertOctagon,
  info: IconInfoCircle,
};

interface StatusProps {
  readonly tone: Tone;
  readonly icon?: Icon;
  /** On a tinted ground, to stand out beside a title. */
  readonly pill?: boolean;
  readonly title?: string;
  readonly children: ReactNode;
}

/** A state: a colour, a shape and a word. */
export function Status({
  tone,
  icon: Icon = toneIcons[tone],
  pill,
  title,
  children,
}: StatusProps): ReactNode {
  return (
    <span className={classes.status} data-tone={tone} data-pill={pill} title={title}>
      <Icon size={14} aria-hidden />
      {children}
    </span>
  );
}

/** A plain fact about a thing, such as its kind or a label. */
export function Tag({ children }: { readonly children: string }): ReactNode {
  return (
    <span className={classes.tag} title={children}>
      {children}
    </span>
  );
}
