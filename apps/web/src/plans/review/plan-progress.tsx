import { Group, Progress, Stack, Text } from '@mantine/core';
import type { Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Panel } from '../../kit/page';
import { Time, useNow } from '../../kit/time';
import { PlanStatus } from '../plan-status';
import { stepsDone } from '../steps-done';
import { Consequences } from '../preview/impact-sections';

const colours = {
  applied: 'good',
  unchanged: 'border-strong',
  conflict: 'warn',
  failed: 'bad',
  skipped: 'muted',
  pending: 'hover',
};

export function PlanProgress({ plan }: { readonly plan: Plan }): ReactNode {
  const t = useTranslations('planReview');
  const plans = useTranslations('plans');
  const sentence = useReason();
  const { progress, wave, waveCount, nextWaveAt, draining, status } = plan;
  const present = (Object.keys(colours) as (keyof typeof colours)[]).filter((one) => progress[one] > 0);
  const running = status === 'applying';
  const now = useNow();
  return (
    <>
      <Stack component="section" gap={6} aria-label={t('progress')}>
        <Group justify="space-between" gap="2px 16px">
          <Group gap="2px 16px">
            {present.map((one) => (
              <Group key={one} gap={6}>
                <PlanStatus status={one} /> <b>{progress[one]}</b>
              </Group>
            ))}
          </Group>
          <Text c="dimmed" role="status">
            {waveCount > 1 && `${t('wave', { wave: wave + 1, count: waveCount })} · `}
            {plans('done', stepsDone(plan))}
          </Text>
        </Group>
        <Progress.Root size={6} transitionDuration={200} aria-hidden>
          {present.map((one) => (
            <Progress.Section
              key={one}
              withAria={false}
              value={(100 * progress[one]) / progress.total}
              color={`var(--td-${colours[one]})`}
            />
          ))}
        </Progress.Root>
        {running && plan.outcome === null && nextWaveAt !== null && Date.parse(nextWaveAt) > now && (
          <Text c="dimmed">{t.rich('nextWave', { time: () => <Time at={nextWaveAt} exact /> })}</Text>
        )}
      </Stack>
      {draining.map(({ cluster, remaining, deadline, waitingOn }) => (
        <Panel
          key={cluster}
          flush
          title={t(running ? 'draining' : 'drainLeft', { cluster, count: remaining })}
          description={
            running &&
            t.rich(plan.strategy === 'evacuate' ? 'evacuationDeadline' : 'deadline', {
              time: () => <Time at={deadline} exact />,
            })
          }
        >
          <Consequences
            items={waitingOn.map(({ namespace, pod, node, reason }) => ({
              cluster,
              kind: 'Pod',
              namespace,
              name: pod,
              tone: 'warn',
              text: `${node} · ${sentence(reason)}`,
            }))}
          />
        </Panel>
      ))}
    </>
  );
}
