import { Button, Group, Stack, Text } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { CodeBlock } from '../kit/code-block';
import { Dialog } from '../kit/dialog';
import { Notice } from '../kit/notice';

export function SecretDialog({
  secret,
  onClose,
}: {
  readonly secret: string;
  readonly onClose: () => void;
}): ReactNode {
  const t = useTranslations('notifications');
  return (
    <Dialog opened size="lg" title={t('secret')} closeOnClickOutside={false} onClose={onClose}>
      <Stack>
        <Text>{t('secretHint')}</Text>
        <CodeBlock wrap label={t('secret')} code={secret} />
        <Notice tone="warn">{t('secretOnce')}</Notice>
        <Group justify="flex-end">
          <Button onClick={onClose}>{t('secretStored')}</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
