import { Button, Group, Text, TextInput } from '@mantine/core';
import { IconTerminal2 } from '@tabler/icons-react';
import { InvalidInput, parseKubectlTaint } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { codeField } from '../editing/code-field';
import { changesOf, targetOf, type Change, type Target } from './taint-form';

interface KubectlFieldProps {
  readonly fleet: readonly string[];
  /** For a line without `--context`. */
  readonly clusters: readonly string[];
  readonly onRead: (form: { targets: Target[]; changes: Change[] }) => void;
}

export function KubectlField({ fleet, clusters, onRead }: KubectlFieldProps): ReactNode {
  const t = useTranslations('planEditor.taints');
  const sentence = useReason();
  const [line, setLine] = useState('');
  const [problem, setProblem] = useState<string | null>(null);
  const read = (text: string): void => {
    try {
      const { context, selector, ...command } = parseKubectlTaint(text);
      const chosen = context === null ? clusters : fleet.filter((name) => name === context);
      onRead({
        targets: [targetOf({ ...command, selector: selector ?? '', clusters: chosen })],
        changes: changesOf(command),
      });
      setProblem(context !== null && chosen.length === 0 ? t('unknownContext', { context }) : null);
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      setProblem(sentence(error));
    }
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        read(line);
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
          value={line}
          onChange={(event) => {
            setProblem(null);
            setLine(event.currentTarget.value);
          }}
          onPaste={(event) => {
            const { selectionStart, selectionEnd } = event.currentTarget;
            if ((selectionEnd ?? 0) - (selectionStart ?? 0) < line.length) return;
            // Read as it was copied: the field itself would drop the line breaks after backslashes.
            const text = event.clipboardData.getData('text');
            event.preventDefault();
            setLine(text.replace(/\\\r?\n\s*/g, '').trim());
            read(text);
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
