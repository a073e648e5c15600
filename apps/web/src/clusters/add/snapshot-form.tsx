import { Button, FileInput, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { dumpCommand, ApiError, joinFiles, putSnapshot } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { api, queryClient } from '../../api/client';
import { useClusters } from '../../api/use-clusters';
import { useReason } from '../../i18n/use-reason';
import { ActionButton } from '../../kit/action-button';
import { CodeBlock } from '../../kit/code-block';
import { ErrorNotice, Notice } from '../../kit/notice';
import { Panel } from '../../kit/page';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';

export function SnapshotForm({ initialName }: { readonly initialName: string }): ReactNode {
  const t = useTranslations('clusters.add');
  const sentence = useReason();
  const [name, setName] = useState(initialName);
  const [files, setFiles] = useState<File[]>([]);
  const exists = useClusters().items.some((one) => one.name === name.trim() && one.status === 'snapshot');
  const upload = useMutation({
    mutationFn: async () => {
      const { body, locate } = await joinFiles(files);
      try {
        const snapshot = await api.call(putSnapshot, { params: { name: name.trim() }, file: body });
        return { ...snapshot, notes: snapshot.notes.map(locate) };
      } catch (error) {
        throw error instanceof ApiError ? new ApiError(error.status, locate(error.reason)) : error;
      }
    },
    onSuccess: () => void queryClient.invalidateQueries(),
  });
  const stored = upload.data;

  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl" style={{ alignItems: 'start' }}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (files.length > 0) upload.mutate();
        }}
      >
        <Stack>
          <FileInput
            multiple
            label={t('files')}
            description={t('filesHint')}
            placeholder={t('chooseFiles')}
            leftSection={<IconUpload size={14} />}
            value={files}
            onChange={(chosen) => {
              setFiles(chosen);
              upload.reset();
              if (name === '') setName(chosen[0]?.name.replace(/\.\w+$/, '') ?? '');
            }}
          />
          <TextInput
            label={t('name')}
            required
            withAsterisk={false}
            pattern=".*\S.*"
            value={name}
            onChange={(event) => {
              setName(event.currentTarget.value);
              upload.reset();
            }}
          />
          {exists && upload.isIdle && <Notice>{t('replacesSnapshot')}</Notice>}
          <ErrorNotice error={upload.error} />
          {stored ? (
            <Notice
              tone={stored.notes.length + stored.unknownAnswers.length > 0 ? 'info' : 'good'}
              title={t(stored.unknownKinds.includes('Pod') ? 'storedWithoutPods' : 'stored', {
                name: stored.name,
                nodes: stored.nodeCount,
                pods: stored.podCount,
              })}
              action={
                <Button component={Link} href={links.nodes({ cluster: stored.name })}>
                  {t('showNodes')}
                </Button>
              }
            >
              {stored.notes.map((note, index) => (
                <div key={index}>{sentence(note)}</div>
              ))}
              {stored.unknownKinds.length > 0 && (
                <div>{t('notShown', { kinds: stored.unknownKinds.join(', ') })}</div>
              )}
            </Notice>
          ) : (
            <div>
              <ActionButton
                needs="admin"
                type="submit"
                refusal={files.length === 0 && t('filesFirst')}
                loading={upload.isPending}
              >
                {t('upload')}
              </ActionButton>
            </div>
          )}
        </Stack>
      </form>
      <Panel title={t('dumpTitle')}>
        <Text c="dimmed" mb="xs">
          {t('dumpText')}
        </Text>
        <CodeBlock label={t('command')} code={dumpCommand} wrap />
      </Panel>
    </SimpleGrid>
  );
}
