import { Text } from '@mantine/core';
import type { PlanStep } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Time } from '../../kit/time';

interface NodeWaitsProps {
  readonly step: PlanStep;
  readonly limit?: number;
}

/** What a node waits for, or why it ended as it did. */
export function NodeWaits({ step: { maintenance, reason }, limit }: NodeWaitsProps): ReactNode {
  const t = useTranslations('planRun.node');
  const kit = useTranslations('kit');
  const sentence = useReason();
  const all = [...(reason ? [reason] : []), ...(maintenance?.waitingFor ?? [])];
  const shown = all.slice(0, limit);
  const until = maintenance?.heldUntil;
  return (
    <div>
      {shown.map((one, index) => (
        <Text key={index}>{sentence(one)}</Text>
      ))}
      {all.length > shown.length && (
        <Text c="dimmed">{kit('more', { count: all.length - shown.length })}</Text>
      )}
      {until && <Text c="dimmed">{t.rich('heldUntil', { time: () => <Time at={until} exact /> })}</Text>}
    </div>
  );
}
