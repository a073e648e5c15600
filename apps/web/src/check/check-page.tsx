'use client';

import { FileInput, Grid, MultiSelect, Stack, Textarea, TextInput } from '@mantine/core';
import { IconFileSearch, IconUpload } from '@tabler/icons-react';
import { shellQuoted } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useClusters } from '../api/use-clusters';
import { ActionButton } from '../kit/action-button';
import { CodeBlock } from '../kit/code-block';
import { ErrorNotice } from '../kit/notice';
import { Page, Panel } from '../kit/page';
import { EmptyState } from '../kit/states';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { useUrlState } from '../navigation/use-url-state';
import { exactText } from '../rules/exact-text';
import { CheckResult } from './check-result';
import { useCheck } from './use-check';

const example =
  'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n  namespace: shop\nspec:\n  …';

export function CheckPage(): ReactNode {
  const t = useTranslations('check');
  const findingsTitle = useTranslations('findings')('title');
  const { clusters: chosen, setClusters } = useScope();
  const fleet = useClusters().items.map(({ name }) => name);
  const clusters = chosen ?? fleet;
  const [{ namespace }, setView] = useUrlState({ namespace: '' });
  // Manifests can hold secrets, so they stay out of the address.
  const [text, setText] = useState('');
  const [files, setFiles] = useState<File[]>([]);
  const input = { text, files, clusters, namespace: namespace.trim() };
  const { run, isPending, result, error } = useCheck(input);
  const refusal =
    (text.trim() === '' && files.length === 0 && t('manifestsFirst')) ||
    (clusters.length === 0 && t('noClusters'));
  const command = [
    'taintdeck check -f manifests -R',
    ...(input.namespace ? [`-n ${shellQuoted(input.namespace)}`] : []),
    ...(chosen ?? ['NAME']).map((name) => `--cluster ${shellQuoted(name)}`),
    '--fail-on error',
  ].join(' \\\n  ');

  return (
    <Page
      title={t('title')}
      parents={[{ label: findingsTitle, href: links.findings() }]}
      description={t('description')}
    >
      <Grid gap="lg">
        <Grid.Col span={{ base: 12, md: 5 }}>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              if (!refusal) run();
            }}
          >
            <Stack gap="sm">
              <Textarea
                {...exactText}
                rows={14}
                wrap="off"
                resize="vertical"
                label={t('manifests')}
                description={t('manifestsHint')}
                placeholder={example}
                value={text}
                onChange={(event) => setText(event.currentTarget.value)}
              />
              <FileInput
                multiple
                clearable
                clearButtonProps={{ 'aria-label': t('clearFiles') }}
                label={t('files')}
                placeholder={t('chooseFiles')}
                leftSection={<IconUpload size={14} />}
                value={files}
                onChange={setFiles}
              />
              <MultiSelect
                searchable
                label={t('clusters')}
                placeholder={chosen ? undefined : t('allClusters')}
                data={fleet}
                value={[...(chosen ?? [])]}
                onChange={setClusters}
              />
              <TextInput
                {...exactText}
                label={t('namespace')}
                description={t('namespaceHint')}
                placeholder="default"
                value={namespace}
                onChange={(event) => setView({ namespace: event.currentTarget.value }, { replace: true })}
              />
              <div>
                <ActionButton needs="read" type="submit" refusal={refusal} loading={isPending}>
                  {t('check')}
                </ActionButton>
              </div>
            </Stack>
          </form>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 7 }} miw={0}>
          <Stack gap="md" aria-busy={isPending}>
            <ErrorNotice error={error} />
            {result && <CheckResult {...result} />}
            {!result && !error && (
              <EmptyState icon={IconFileSearch} title={t('waiting')}>
                {t('waitingHint')}
              </EmptyState>
            )}
            <Panel title={t('inCi')} description={t('inCiHint')}>
              <CodeBlock label={t('inCi')} code={command} />
            </Panel>
          </Stack>
        </Grid.Col>
      </Grid>
    </Page>
  );
}
