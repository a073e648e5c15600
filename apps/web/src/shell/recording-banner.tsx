import { Text } from '@mantine/core';
import { IconDatabaseOff } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useClusters } from '../api/use-clusters';
import { useReason } from '../i18n/use-reason';
import classes from './shell.module.css';

const namedClusters = 3;

export function RecordingBanner(): ReactNode {
  const t = useTranslations('shell');
  const sentence = useReason();
  const stopped = useClusters().items.filter(({ status }) => status === 'not-recording');
  const error = stopped[0]?.error;
  if (!error) return null;
  const names = stopped.slice(0, namedClusters).map(({ name }) => name);
  return (
    <div className={classes.alarm} role="alert">
      <IconDatabaseOff size={16} aria-hidden />
      <Text flex={1}>
        <b>{sentence(error)}</b>{' '}
        {t('affected', { names: names.join(', '), more: stopped.length - names.length })}
      </Text>
    </div>
  );
}
