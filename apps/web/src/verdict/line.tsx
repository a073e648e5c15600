import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { toneIcons, type Tone } from '../kit/status';
import classes from './verdict.module.css';

interface LineProps {
  readonly tone: Tone;
  readonly icon?: Icon;
  /** What the icon says, where the text does not. */
  readonly word?: string;
  readonly children: ReactNode;
}

/** One reason in a list of `Lines`. */
export function Line({ tone, icon: Icon = toneIcons[tone], word, children }: LineProps): ReactNode {
  return (
    <li className={classes.line} data-tone={tone}>
      <Icon size={14} role="img" aria-label={word} aria-hidden={word === undefined} />
      <div>{children}</div>
    </li>
  );
}

export function Lines({ children }: { readonly children: ReactNode }): ReactNode {
  return <ul className={classes.lines}>{children}</ul>;
}
