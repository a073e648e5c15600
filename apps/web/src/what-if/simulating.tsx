import { Text } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { LoadingState } from '../kit/states';

export function Simulating(): ReactNode {
  return (
    <div>
      <Text c="dimmed">{useTranslations('whatIf')('simulating')}</Text>
      <LoadingState />
    </div>
  );
}
