import { Button, Group, Stack, Text } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { CodeBlock } from './code-block';
import { Dialog } from './dialog';
import { Notice } from './notice';

interface SecretDialogProps {
  readonly title: string;
  readonly label: string;
  readonly secret: string;
  readonly advice: string;
  readonly onClose: () => void;
}

/** A stray click must not lose what cannot be shown again. */
export function SecretDialog({ title, label, secret, advice, onClose }: SecretDialogProps): ReactNode {
  const t = useTranslations('kit');
  return (
    <Dialog opened title={title} size={560} closeOnClickOutside={false} onClose={onClose}>
      <Stack>
        <Text>{advice}</Text>
        <CodeBlock label={label} code={secret} wrap />
        <Notice tone="warn">{t('shownOnce')}</Notice>
        <Group justify="flex-end">
          <Button onClick={onClose}>{t('stored')}</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
