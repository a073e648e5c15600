import { Button, Group } from '@mantine/core';
import { useFormatter } from 'next-intl';
import type { ReactNode } from 'react';
import { Status } from '../kit/status';
import { useFindingCounts } from './use-findings';
import { toneOf, useFindingWords } from './wording';

/** One rule's findings can fill many pages, and hide that there are others. */
export function RuleCounts({ onChoose }: { readonly onChoose: (rule: string) => void }): ReactNode {
  const words = useFindingWords();
  const format = useFormatter();
  const rules = useFindingCounts().data?.rules.filter(({ open }) => open > 0) ?? [];
  return (
    <Group gap="xs">
      {rules.map(({ rule, severity, open }) => (
        <Button
          key={`${rule} ${severity}`}
          variant="default"
          size="xs"
          leftSection={<Status tone={toneOf(severity)}>{format.number(open)}</Status>}
          onClick={() => onChoose(rule)}
        >
          {words.rule(rule)}
        </Button>
      ))}
    </Group>
  );
}
