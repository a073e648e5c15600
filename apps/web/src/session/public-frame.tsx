import { Group, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { Logo } from '../kit/logo';
import { Preferences } from '../kit/preferences';
import classes from './public-frame.module.css';

interface PublicFrameProps {
  readonly title: string;
  readonly description?: ReactNode;
  readonly children?: ReactNode;
}

/** The card of the pages that come before signing in. */
export function PublicFrame({ title, description, children }: PublicFrameProps): ReactNode {
  return (
    <main className={classes.frame}>
      <title>{`${title} · Taintdeck`}</title>
      <div className={classes.column}>
        <Group justify="space-between" mb="md">
          <Logo />
          <Preferences />
        </Group>
        <Stack className={classes.card}>
          <div>
            <Title order={1}>{title}</Title>
            {description && (
              <Text c="dimmed" mt={4}>
                {description}
              </Text>
            )}
          </div>
          {children}
        </Stack>
      </div>
    </main>
  );
}
