import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Lead } from '../preview/impact-lead';
import classes from './rolling.module.css';

interface BannerProps {
  readonly tone: 'warn' | 'bad';
  readonly text: string;
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

/** A lead that cannot be overlooked. */
export function Banner({ tone, text, actions, children }: BannerProps): ReactNode {
  return (
    <div className={classes.banner} data-tone={tone} role="alert">
      <Lead tone={tone} text={text}>
        {children}
        {actions && (
          <Group gap="xs" mt="xs">
            {actions}
          </Group>
        )}
      </Lead>
    </div>
  );
}
