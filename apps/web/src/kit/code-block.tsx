import { ActionIcon, Tooltip } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import classes from './code-block.module.css';

interface CodeBlockProps {
  /** What it holds, for those who cannot see it. */
  readonly label: string;
  readonly code: string;
  readonly wrap?: boolean;
  readonly maxHeight?: number;
}

export function CodeBlock({ label, code, wrap, maxHeight = 360 }: CodeBlockProps): ReactNode {
  return (
    <div className={classes.block}>
      <pre role="group" aria-label={label} tabIndex={0} data-wrap={wrap} style={{ maxHeight }}>
        {code}
      </pre>
      <CopyButton text={code} />
    </div>
  );
}

export function CopyButton({ text }: { readonly text: string }): ReactNode {
  const t = useTranslations('kit');
  const [outcome, setOutcome] = useState<'copy' | 'copied' | 'copyFailed'>('copy');
  const reset = useTimeout(() => setOutcome('copy'), 2000);
  const onCopy = async (button: HTMLElement): Promise<void> => {
    setOutcome((await copy(text, button)) ? 'copied' : 'copyFailed');
    reset.start();
  };
  return (
    <Tooltip label={t(outcome)}>
      <ActionIcon
        variant="default"
        size={26}
        aria-label={t(outcome)}
        onClick={(event) => void onCopy(event.currentTarget)}
      >
        {outcome === 'copied' ? <IconCheck size={14} /> : <IconCopy size={14} />}
      </ActionIcon>
    </Tooltip>
  );
}

async function copy(text: string, button: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Beside the button, because a dialog keeps the focus inside itself.
    const field = Object.assign(document.createElement('textarea'), { value: text, readOnly: true });
    field.style.cssText = 'position:fixed;opacity:0';
    button.after(field);
    field.select();
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- plain http has no other clipboard
    const copied = document.execCommand('copy');
    field.remove();
    button.focus();
    return copied;
  }
}
