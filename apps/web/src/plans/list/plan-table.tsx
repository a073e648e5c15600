import { Box, Text } from '@mantine/core';
import type { listPlans, OutputOf, PlanSummary } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Pages } from '../../api/use-operation';
import { useActorLabel } from '../../i18n/use-actor-label';
import { DataTable, type Column } from '../../kit/data-table';
import { Time, useRelativeTime } from '../../kit/time';
import { Truncated } from '../../kit/truncated';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';
import { HarmSummary } from '../harm-summary';
import { PlanStatus } from '../plan-status';
import { failedToStart } from '../review/start';
import { stepsDone } from '../steps-done';
import { TwoLines } from '../two-lines';

interface PlanTableProps {
  readonly label: string;
  readonly plans: Pages<OutputOf<typeof listPlans>>;
}

export function PlanTable({ label, plans }: PlanTableProps): ReactNode {
  const t = useTranslations('plans');
  const actorLabel = useActorLabel();
  const relative = useRelativeTime();
  const sample = useTranslations('sample');
  const remarkOn = (plan: PlanSummary): string => {
    const { state, revertedBy, expiry, expiresAt, approval, nextWaveAt } = plan;
    return [
      plan.sample && sample('madeUp'),
      state === 'scheduled' && nextWaveAt !== null && t('starts', { when: relative(nextWaveAt) }),
      failedToStart(plan) && t('notStarted'),
      plan.appliedAt !== null && state !== 'applied' && !revertedBy && t('done', stepsDone(plan)),
      revertedBy?.origin === 'expiry' && t('byExpiry'),
      approval?.decision === 'break-glass' && t('glassBroken'),
      expiry?.status === 'scheduled' && expiresAt !== null && t('expires', { when: relative(expiresAt) }),
    ]
      .filter(Boolean)
      .join(' · ');
  };
  const columns: Column<PlanSummary>[] = [
    {
      id: 'plan',
      header: t('plan'),
      width: '45%',
      cell: ({ id, reason, changes }) => (
        // It is cut to the room that the other columns leave.
        <Box miw={170} style={{ contain: 'inline-size' }}>
          <TwoLines
            below={
              <code>
                <Truncated>{changes.join('  ')}</Truncated>
              </code>
            }
          >
            <Link href={links.plan(id)}>
              <Truncated>{reason}</Truncated>
            </Link>
          </TwoLines>
        </Box>
      ),
    },
    {
      id: 'status',
      header: t('status'),
      cell: (plan) => (
        <TwoLines below={remarkOn(plan)}>
          <PlanStatus status={plan.state} />
        </TwoLines>
      ),
    },
    {
      id: 'impact',
      header: t('impact'),
      secondary: true,
      cell: ({ impact }) => <HarmSummary impact={impact} />,
    },
    {
      id: 'targets',
      header: t('targets'),
      secondary: true,
      cell: ({ progress, clusters }) => (
        <TwoLines
          below={
            <Text inherit component="div" maw={180}>
              <Truncated>{clusters.join(', ')}</Truncated>
            </Text>
          }
        >
          <Truncated>{t('targetCount', { count: progress.total })}</Truncated>
        </TwoLines>
      ),
    },
    {
      id: 'author',
      header: t('author'),
      secondary: true,
      cell: ({ author, createdAt }) => (
        <TwoLines below={<Time at={createdAt} />}>
          <Truncated>{actorLabel(author)}</Truncated>
        </TwoLines>
      ),
    },
  ];
  return (
    <DataTable label={label} columns={columns} rows={plans.items} rowKey={({ id }) => id} pages={plans} />
  );
}
