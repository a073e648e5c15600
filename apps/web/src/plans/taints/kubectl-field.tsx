import { Button, Group, Text, TextInput } from '@mantine/core';
import { IconTerminal2 } from '@tabler/icons-react';
import { InvalidInput, parseKubectlTaint, type KubectlTaint } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { codeField } from '../editing/code-field';

export interface KubectlLine {
  readonly text: string;
  /** Whether the form says what it says. */
  readonly isRead: boolean;
  readonly problem: string | null;
}

export const noLine: KubectlLine = { text: '', isRead: true, problem: null };

interface KubectlFieldProps {
  readonly fleet: readonly string[];
  readonly line: KubectlLine;
  readonly onChange: (line: KubectlLine) => void;
  readonly onRead: (command: KubectlTaint) => void;
}

const startsCommand = /^\s*(kubectl|k|oc|taint)\s/;

export function KubectlField({ fleet, line, onChange, onRead }: KubectlFieldProps): ReactNode {
  const t = useTranslations('planEditor.taints');
  const sentence = useReason();
  const { text, problem } = line;
  const read = (given: string): void => {
    const shown = given.replace(/\\\r?\n\s*/g, '').trim();
    if (shown === '') return;
    try {
      const command = parseKubectlTaint(given);
      const { context } = command;
      onRead(command);
      const isUnknown = context !== null && !fleet.includes(context);
      onChange({ text: shown, isRead: true, problem: isUnknown ? t('unknownContext', { context }) : null });
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      onChange({ text: shown, isRead: false, problem: sentence(error) });
    }
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        read(text);
      }}
    >
      <Group gap="xs" align="flex-end" wrap="nowrap">
        <TextInput
          {...codeField}
          flex={1}
          label={t('kubectl')}
          placeholder="kubectl taint nodes -l pool=gpu dedicated=ml:NoSchedule"
          leftSection={<IconTerminal2 size={14} />}
          error={problem !== null}
          value={text}
          onChange={({ currentTarget: { value } }) =>
            onChange({ text: value, isRead: value.trim() === '', problem: null })
          }
          onPaste={(event) => {
            // Read as it was copied: the field itself would drop the line breaks after backslashes.
            const pasted = event.clipboardData.getData('text');
            const { selectionStart, selectionEnd } = event.currentTarget;
            const replacesAll = (selectionEnd ?? 0) - (selectionStart ?? 0) === text.length;
            // A whole command takes the place of the last. Anything less, such as a node's name, goes into it.
            if (!replacesAll && !startsCommand.test(pasted)) return;
            event.preventDefault();
            read(pasted);
          }}
        />
        <Button type="submit" variant="default">
          {t('use')}
        </Button>
      </Group>
      <Text size="xs" mt={4} c={problem === null ? 'dimmed' : 'red'} role="status">
        {problem ?? t('kubectlHint')}
      </Text>
    </form>
  );
}
