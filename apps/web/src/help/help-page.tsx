'use client';

import { Anchor, Button, Text, Title } from '@mantine/core';
import { IconExternalLink } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Facts, Page, Panel } from '../kit/page';
import { useUrlState } from '../navigation/use-url-state';
import classes from './help.module.css';
import { Playground } from './playground';
import { tips } from './tips';
import { firstTrial } from './trial';

const explorers = ['rest', 'graphql'] as const;
const shortcuts = ['search', 'move', 'open', 'close'] as const;

export function HelpPage(): ReactNode {
  const t = useTranslations('help');
  const [trial, setTrial] = useUrlState(firstTrial);
  return (
    <Page
      title={t('title')}
      actions={explorers.map((name) => (
        <Button
          key={name}
          component="a"
          href={`/explorer/${name}`}
          target="_blank"
          variant="default"
          rightSection={<IconExternalLink size={14} />}
        >
          {t(`explorers.${name}`)}
        </Button>
      ))}
    >
      <Playground trial={trial} onChange={(changes) => setTrial(changes, { replace: true })} />
      <Panel title={t('tripping')}>
        <ul className={classes.tips}>
          {(Object.keys(tips) as (keyof typeof tips)[]).map((name) => {
            const example = tips[name];
            return (
              <li key={name}>
                <Title order={3}>{t(`tips.${name}.title`)}</Title>
                <Text c="dimmed">{t(`tips.${name}.text`)}</Text>
                {example && (
                  <Anchor
                    component="button"
                    aria-description={t(`tips.${name}.title`)}
                    onClick={() => {
                      setTrial(example);
                      scrollTo({ top: 0 });
                    }}
                  >
                    {t('tryIt')}
                  </Anchor>
                )}
              </li>
            );
          })}
        </ul>
      </Panel>
      <Panel title={t('keyboard')}>
        <Facts facts={shortcuts.map((name) => [t(`shortcuts.${name}.keys`), t(`shortcuts.${name}.text`)])} />
      </Panel>
    </Page>
  );
}
