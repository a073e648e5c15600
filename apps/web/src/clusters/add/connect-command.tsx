import { Group, Input, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { shellQuoted } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { CodeBlock } from '../../kit/code-block';
import { Panel } from '../../kit/page';
import { useUrlState } from '../../navigation/use-url-state';
import { RightsModeInput, useRightsMode } from '../rights-mode';

export function ConnectCommand(): ReactNode {
  const t = useTranslations('clusters.add');
  const [{ context }, setView] = useUrlState({ context: '' });
  const { mode, onChange } = useRightsMode();
  const lines = [
    `export TAINTDECK_URL=${shellQuoted(location.origin)}`,
    'taintdeck login',
    `taintdeck clusters connect --context ${shellQuoted(context.trim() || 'NAME')} --mode ${mode}`,
  ];
  return (
    <Panel title={t('connect.title')} description={t('connect.where')}>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl" verticalSpacing="sm">
        <Stack gap="sm">
          <Group gap="xs" align="flex-end">
            <TextInput
              flex="1 1 200px"
              label={t('connect.context')}
              placeholder="kubectl config get-contexts"
              spellCheck={false}
              value={context}
              onChange={(event) => setView({ context: event.currentTarget.value }, { replace: true })}
            />
            <Stack gap={0}>
              <Input.Label labelElement="div">{t('rbacMode')}</Input.Label>
              <RightsModeInput mode={mode} onChange={onChange} />
            </Stack>
          </Group>
          <CodeBlock label={t('connect.command')} code={lines.join('\n')} wrap />
        </Stack>
        <Stack gap="xs">
          <Text>{t('connect.does')}</Text>
          <Text c="dimmed">{t(mode === 'editing' ? 'connect.editing' : 'connect.readOnly')}</Text>
          <Text c="dimmed">
            {t.rich('connect.again', {
              flag: (text) => <code style={{ whiteSpace: 'nowrap' }}>{text}</code>,
            })}
          </Text>
        </Stack>
      </SimpleGrid>
    </Panel>
  );
}
