import { Text } from '@mantine/core';
import type { Change } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { DataTable } from '../kit/data-table';
import { Panel } from '../kit/page';
import { Time } from '../kit/time';

export function Consequences({ change }: { readonly change: Change }): ReactNode {
  const t = useTranslations('history.page');
  const { evicted, evictionsUnknown } = change;
  return (
    <Panel title={t('evictedPods')} flush={evicted.length > 0}>
      {evicted.length === 0 ? (
        <Text c="dimmed">{t(evictionsUnknown ? 'evictionsUnknown' : 'noEvictions')}</Text>
      ) : (
        <DataTable
          label={t('evictedPods')}
          rows={evicted}
          rowKey={({ namespace, name, at }) => `${namespace}/${name} ${at}`}
          columns={[
            { id: 'namespace', header: t('namespace'), cell: ({ namespace }) => namespace },
            { id: 'pod', header: t('pod'), cell: ({ name }) => name },
            { id: 'at', header: t('evictedAt'), cell: ({ at }) => <Time at={at} /> },
          ]}
        />
      )}
    </Panel>
  );
}
