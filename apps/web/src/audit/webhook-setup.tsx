import { Button, Group, Stack, Text } from '@mantine/core';
import type { AuditWebhook } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { CodeBlock } from '../kit/code-block';
import { Notice } from '../kit/notice';

const kubeconfigPath = '/etc/kubernetes/audit/taintdeck.kubeconfig';
const policyPath = '/etc/kubernetes/audit/policy.yaml';
const flags = `--audit-webhook-config-file=${kubeconfigPath}
--audit-policy-file=${policyPath}
--audit-webhook-batch-max-wait=2s
--audit-webhook-batch-max-size=100`;

interface WebhookSetupProps {
  readonly webhook: AuditWebhook;
  /** Known only just after its token was issued. */
  readonly kubeconfig: string | undefined;
  readonly onDone: () => void;
}

export function WebhookSetup({ webhook, kubeconfig, onDone }: WebhookSetupProps): ReactNode {
  const t = useTranslations('audit');
  const { protocol, hostname } = new URL(webhook.url);
  const first = t('kubeconfig', { path: kubeconfigPath });
  const second = t('policy', { path: policyPath });
  return (
    <Stack>
      {/^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname) ? (
        <Notice tone="warn">{t('loopback', { host: hostname })}</Notice>
      ) : (
        protocol === 'http:' && <Notice tone="warn">{t('plainHttp')}</Notice>
      )}
      <Step title={first} note={t(kubeconfig === undefined ? 'tokenHidden' : 'shownOnce')}>
        {kubeconfig !== undefined && <CodeBlock label={first} code={kubeconfig} maxHeight={180} />}
      </Step>
      <Step title={second}>
        <CodeBlock label={second} code={webhook.policy} maxHeight={130} />
      </Step>
      <Step title={t('flags')}>
        <CodeBlock label={t('flags')} code={flags} />
      </Step>
      <Group justify="flex-end">
        <Button onClick={onDone}>{t('done')}</Button>
      </Group>
    </Stack>
  );
}

interface StepProps {
  readonly title: string;
  readonly note?: string;
  readonly children: ReactNode;
}

function Step({ title, note, children }: StepProps): ReactNode {
  return (
    <Stack gap={4}>
      <Text fw={500}>{title}</Text>
      {note !== undefined && (
        <Text c="dimmed" size="xs">
          {note}
        </Text>
      )}
      {children}
    </Stack>
  );
}
