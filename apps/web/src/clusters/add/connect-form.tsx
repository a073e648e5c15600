import { Checkbox, Group, Input, Paper, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { useMap } from '@mantine/hooks';
import { addCluster, testKubeconfig } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { useReason } from '../../i18n/use-reason';
import { ActionButton } from '../../kit/action-button';
import { CodeBlock } from '../../kit/code-block';
import { ErrorNotice, Notice } from '../../kit/notice';
import { Panel } from '../../kit/page';
import { Status } from '../../kit/status';
import { useNavigate } from '../../navigation/link';
import { links } from '../../navigation/links';
import { KubeconfigField, useContexts, type Context } from '../kubeconfig-field';
import { labelsOf } from '../label-texts';
import { LabelsInput } from '../labels-input';
import { RbacManifest } from '../rbac-manifest';
import { TestResult } from '../test-result';

interface Choice {
  readonly picked: boolean;
  readonly name: string;
  readonly outcome?: 'added' | Error;
}

export function ConnectForm(): ReactNode {
  const t = useTranslations('clusters.add');
  const navigate = useNavigate();
  const [kubeconfig, setKubeconfig] = useState('');
  const [labels, setLabels] = useState<string[]>([]);
  const { contexts, preferred, error } = useContexts(kubeconfig);
  const choices = useMap<string, Choice>();
  const choiceOf = (context: Context): Choice =>
    choices.get(context.name) ?? { picked: context === preferred, name: context.name };
  const waiting = contexts.filter(
    (one) => one.refusal === null && choiceOf(one).picked && choiceOf(one).outcome !== 'added',
  );
  const add = useAction(addCluster, { inlineError: true });

  // One refusal must not lose the others: each context keeps its own outcome, and only the rest are tried again.
  const addAll = async (): Promise<void> => {
    for (const context of waiting) {
      const choice = choiceOf(context);
      const body = { name: choice.name.trim(), kubeconfig, context: context.name, labels: labelsOf(labels) };
      const outcome = await add.mutateAsync({ body }).then(
        () => 'added' as const,
        (failure: unknown) => failure as Error,
      );
      choices.set(context.name, { ...choice, outcome });
    }
    if (waiting.every((one) => choiceOf(one).outcome === 'added')) navigate(links.clusters());
  };

  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl" style={{ alignItems: 'start' }}>
      <Stack>
        <KubeconfigField
          value={kubeconfig}
          error={error}
          onChange={(text) => {
            choices.clear();
            setKubeconfig(text);
          }}
        />
        {contexts.length > 0 && (
          <Stack gap={6}>
            <Input.Label labelElement="div">{t('contexts')}</Input.Label>
            {contexts.map((context) => (
              <ContextChoice
                key={context.name}
                kubeconfig={kubeconfig}
                context={context}
                choice={choiceOf(context)}
                onChange={(choice) => choices.set(context.name, choice)}
              />
            ))}
          </Stack>
        )}
        <LabelsInput value={labels} onChange={setLabels} />
        <div>
          <ActionButton
            needs="admin"
            refusal={waiting.length === 0 && t('pickFirst')}
            loading={add.isPending}
            onClick={() => void addAll()}
          >
            {t('addClusters', { count: Math.max(waiting.length, 1) })}
          </ActionButton>
        </div>
      </Stack>
      <Stack>
        <Panel title={t('rbacTitle')}>
          <RbacManifest />
        </Panel>
        <Panel title={t('pluginTitle')}>
          <Text c="dimmed" mb="xs">
            {t('pluginText')}
          </Text>
          <CodeBlock label={t('command')} code="taintdeck serve --kubeconfig ~/.kube/config" />
        </Panel>
      </Stack>
    </SimpleGrid>
  );
}

interface ContextChoiceProps {
  readonly kubeconfig: string;
  readonly context: Context;
  readonly choice: Choice;
  readonly onChange: (choice: Choice) => void;
}

function ContextChoice({ kubeconfig, context, choice, onChange }: ContextChoiceProps): ReactNode {
  const t = useTranslations('clusters.add');
  const sentence = useReason();
  const test = useAction(testKubeconfig, { inlineError: true });
  const { picked, name, outcome } = choice;
  return (
    <Paper bd="1px solid var(--td-border)" p="sm" role="group" aria-label={context.name}>
      <Stack gap="xs" style={{ overflowWrap: 'anywhere' }}>
        <Group justify="space-between" wrap="nowrap" align="flex-start">
          <Checkbox
            label={context.name}
            description={context.server}
            styles={{ label: { fontWeight: 500 }, description: { fontSize: 'var(--mantine-font-size-xs)' } }}
            disabled={context.refusal !== null || outcome === 'added'}
            checked={picked}
            onChange={(event) => onChange({ name, picked: event.currentTarget.checked })}
          />
          {outcome === 'added' && <Status tone="good">{t('added')}</Status>}
        </Group>
        {context.refusal && <Notice tone="warn">{sentence(context.refusal)}</Notice>}
        {picked && outcome !== 'added' && (
          <>
            <Group gap="xs" align="flex-end">
              <TextInput
                size="xs"
                flex="1 1 180px"
                label={t('name')}
                value={name}
                onChange={(event) => onChange({ picked, name: event.currentTarget.value })}
              />
              <ActionButton
                needs="admin"
                variant="default"
                loading={test.isPending}
                onClick={() => test.mutate({ body: { kubeconfig, context: context.name } })}
              >
                {t('test')}
              </ActionButton>
            </Group>
            {test.data && <TestResult result={test.data} />}
            <ErrorNotice error={outcome ?? test.error} />
          </>
        )}
      </Stack>
    </Paper>
  );
}
