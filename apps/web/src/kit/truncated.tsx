import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** One line, cut to the room there is, with the whole text on hover. */
export function Truncated({ children }: { readonly children: string }): ReactNode {
  return (
    <Text component="span" display="block" inherit truncate miw={0} lh="normal" title={children}>
      {children}
    </Text>
  );
}
