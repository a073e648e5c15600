import { Stack, Table, Text } from '@mantine/core';
import { IconCircleCheck } from '@tabler/icons-react';
import { getClusterAdmission } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { useReason } from '../i18n/use-reason';
import { isKeyOf } from '../kit/is-key-of';
import { Notice } from '../kit/notice';
import { Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { Status } from '../kit/status';
import { en } from './messages.en';

export function ClusterAdmission({ name }: { readonly name: string }): ReactNode {
  const t = useTranslations('clusters.admission');
  const sentence = useReason();
  const query = useOperation(getClusterAdmission, { name }, { topics: ['clusters'], everyMs: 30_000 });
  const autoscaler = query.data?.unseenAutoscaler;
  return (
    <>
      {autoscaler && <Notice>{sentence(autoscaler)}</Notice>}
      <Panel title={t('title')} description={t('text')}>
        <QueryBoundary query={query}>
          {({ platform, plugins }) => (
            <Stack gap="xs">
              <Text>{t('summary', { count: plugins.filter(({ on }) => on).length })}</Text>
              <Table aria-label={t('setting')} horizontalSpacing={0} verticalSpacing={6}>
                <Table.Tbody>
                  {plugins.map(({ name: plugin, on, source }) => (
                    <Table.Tr key={plugin}>
                      <Table.Td>
                        <code>{plugin}</code>
                        <Text c="dimmed" size="xs">
                          {isKeyOf(en.admission.sources, source)
                            ? t(`sources.${source}`, { platform: platform ?? '' })
                            : source}
                        </Text>
                      </Table.Td>
                      <Table.Td ta="right">
                        <Status tone={on ? 'info' : 'neutral'} icon={on ? IconCircleCheck : undefined}>
                          {t(on ? 'on' : 'off')}
                        </Status>
                      </Table.Td>
                    </Table.Tr>
                  ))}
                </Table.Tbody>
              </Table>
            </Stack>
          )}
        </QueryBoundary>
      </Panel>
    </>
  );
}
