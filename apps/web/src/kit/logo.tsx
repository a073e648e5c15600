import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';

export function Logo(): ReactNode {
  return (
    <Group gap={9} wrap="nowrap">
      <img src="/icon.svg" alt="" width={22} height={22} />
      <Text component="span" fz={15} fw={650} lts={-0.2}>
        Taintdeck
      </Text>
    </Group>
  );
}
