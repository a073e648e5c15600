import { Button, Text } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useExactTime } from '../kit/time';
import { useScope } from '../navigation/use-scope';
import classes from './shell.module.css';

export function PastBanner(): ReactNode {
  const t = useTranslations('shell.time');
  const exact = useExactTime();
  const { at, chosenAt, setAt } = useScope();
  if (chosenAt === undefined) return null;
  const state = at === undefined ? 'aside' : 'past';
  return (
    <div className={classes.past} data-state={state} role="status">
      <IconHistory size={16} aria-hidden />
      <Text flex={1}>
        <b>{t(`${state}Title`, { instant: exact(chosenAt) })}</b> {t(`${state}Detail`)}
      </Text>
      <Button variant="default" size="compact-xs" flex="none" onClick={() => setAt(undefined)}>
        {t('backToLive')}
      </Button>
    </div>
  );
}
