import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import classes from './states.module.css';
import { toneIcons, type Tone } from './status';

interface NoticeProps {
  readonly tone?: Tone;
  readonly title?: ReactNode;
  readonly action?: ReactNode;
  readonly children?: ReactNode;
}

export function Notice({ tone = 'info', title, action, children }: NoticeProps): ReactNode {
  const Icon = toneIcons[tone === 'neutral' ? 'info' : tone];
  return (
    <div className={classes.notice} data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon size={16} aria-hidden />
      <div className={classes.noticeText}>
        {title && <div className={classes.noticeTitle}>{title}</div>}
        {children}
      </div>
      {action}
    </div>
  );
}

export function ErrorNotice({ error }: { readonly error: Error | null }): ReactNode {
  const sentence = useReason();
  return error && <Notice tone="bad">{sentence(error)}</Notice>;
}
