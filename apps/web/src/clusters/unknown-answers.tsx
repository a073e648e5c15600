import { Button, List } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import type { Cluster } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { CodeBlock } from '../kit/code-block';
import { Notice } from '../kit/notice';
import { Panel } from '../kit/page';

/** What cannot be told of a cluster, why, and the rights that would put that right. */
export function UnknownAnswers({ cluster }: { readonly cluster: Cluster }): ReactNode {
  const t = useTranslations('clusters');
  const sentence = useReason();
  const { status, observedAt, unknownAnswers, unreadable, rightsToAdd } = cluster;
  if (unreadable.length === 0 && (unknownAnswers.length === 0 || observedAt === null)) return null;
  const unread = status === 'snapshot' ? 'notShownTitle' : 'notReadTitle';
  return (
    <>
      <Notice tone="warn" title={t(unreadable.length > 0 ? 'gapsTitle' : unread)}>
        {t('unknownAnswers')}
        <List size="sm" my={4}>
          {unknownAnswers.map((answer) => (
            <List.Item key={answer.code}>{sentence(answer)}</List.Item>
          ))}
        </List>
        {unreadable.length > 0 && (
          <details open={unreadable.length <= 3}>
            <summary style={{ cursor: 'pointer' }}>{t('refusals')}</summary>
            {unreadable.map(({ kind, reason }) => (
              <div key={kind}>
                <code>{kind}</code> · {sentence(reason)}
              </div>
            ))}
          </details>
        )}
      </Notice>
      {rightsToAdd !== null && (
        <Panel
          title={t('rightsTitle')}
          description={t('rightsText')}
          actions={
            <Button
              component="a"
              variant="default"
              leftSection={<IconDownload size={14} />}
              download="taintdeck-rights.yaml"
              href={`data:application/yaml,${encodeURIComponent(rightsToAdd)}`}
            >
              {t('add.download')}
            </Button>
          }
        >
          <CodeBlock label={t('rightsTitle')} code={rightsToAdd} maxHeight={180} />
        </Panel>
      )}
    </>
  );
}
