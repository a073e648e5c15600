import { Button, Menu } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { exportChanges, type ChangeFilter } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { ActionButton, useRefusal } from '../kit/action-button';
import { useSamples } from '../sample/use-samples';

export function ExportMenu({ filter }: { readonly filter: ChangeFilter }): ReactNode {
  const t = useTranslations('history.export');
  const button = { variant: 'default', leftSection: <IconDownload size={14} />, children: t('label') };
  const sample = useTranslations('sample');
  const refusal = useSamples() === 'all' && sample('notExported');
  if (useRefusal('audit') ?? refusal) return <ActionButton needs="audit" refusal={refusal} {...button} />;
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button {...button} />
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{t('hint')}</Menu.Label>
        {(['csv', 'jsonl'] as const).map((format) => (
          <Menu.Item
            key={format}
            component="a"
            download
            href={api.urlOf(exportChanges, { ...filter, format })}
          >
            {t(format)}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
