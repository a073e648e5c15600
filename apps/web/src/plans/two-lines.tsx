import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** A name, with what places it in smaller type below. */
export function TwoLines({
  below,
  children,
}: {
  readonly below: ReactNode;
  readonly children: ReactNode;
}): ReactNode {
  return (
    <div style={{ minWidth: 0, overflowWrap: 'anywhere' }}>
      {children}
      {below && (
        <Text component="div" size="xs" c="dimmed" mt={2}>
          {below}
        </Text>
      )}
    </div>
  );
}
