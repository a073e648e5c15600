import { SimpleGrid } from '@mantine/core';
import type { NodeView } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { CodeBlock } from '../kit/code-block';
import { Facts, Panel } from '../kit/page';
import { Time } from '../kit/time';
import { useAmount } from '../verdict/use-amount';

export function NodeFacts({ node }: { readonly node: NodeView }): ReactNode {
  const t = useTranslations('node');
  const words = useTranslations('verdict');
  const sentence = useReason();
  const amount = useAmount();
  const { pool, platform, createdAt, allocatable, free } = node;
  const labels = Object.entries(node.labels).map(([key, value]) => `${key}=${value}`);
  const room = Object.entries(allocatable ?? {})
    .filter(([, total]) => total > 0)
    .map(([resource, total]): [string, string] => {
      const left = free?.[resource];
      const whole = amount(resource, total);
      return [
        resource,
        left === undefined ? whole : t('free', { free: amount(resource, left), total: whole }),
      ];
    });
  return (
    <Panel title={t('about')}>
      <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
        <Facts
          facts={[
            [words('pool'), pool ?? words('noPool')],
            createdAt !== null && [t('created'), <Time key="created" at={createdAt} />],
            ...room,
            platform !== null && [platform.name, sentence(platform.directEdit)],
          ]}
        />
        <CodeBlock label={t('labels')} code={labels.sort().join('\n')} maxHeight={220} />
      </SimpleGrid>
    </Panel>
  );
}
