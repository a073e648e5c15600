import { Group } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { Notice } from '../kit/notice';
import { useExactTime } from '../kit/time';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { isHeld, NodePhase } from '../plans/node-phase';
import { PlanStatus } from '../plans/plan-status';
import { useMaintenance, workOn } from './use-maintenance';

interface NodeWorkProps {
  readonly cluster: string;
  readonly name: string;
}

/** For a node's page: each plan that has the node, or will come to it. */
export function NodeWorkNotices({ cluster, name }: NodeWorkProps): ReactNode {
  const t = useTranslations('maintenance');
  const exactly = useExactTime();
  const sentence = useReason();
  const { items, error } = useMaintenance(cluster);
  if (error)
    return (
      <Notice tone="warn" title={t('unknown')}>
        {sentence(error)}
      </Notice>
    );
  return workOn(items, cluster, name).map(({ planId, reason, status, phase, nextWaveAt }) => (
    <Notice
      key={planId}
      tone={status === 'paused' ? 'warn' : 'info'}
      title={
        <Group gap="2px 10px">
          <Link href={links.plan(planId)}>{reason}</Link>
          <PlanStatus status={status} />
        </Group>
      }
    >
      {status === 'scheduled' && nextWaveAt !== null
        ? t('scheduledHere', { time: exactly(nextWaveAt) })
        : t('here', { phase: phase ?? '' })}
    </Notice>
  ));
}

/** For a row of the list of nodes. `children` show where no plan holds the node. */
export function NodeWorkMark({
  cluster,
  name,
  className,
  children,
}: NodeWorkProps & { readonly className?: string; readonly children: ReactNode }): ReactNode {
  const all = workOn(useMaintenance().items, cluster, name);
  const work = all.find(isHeld) ?? all[0];
  if (!work) return children;
  const { planId, reason, status, phase } = work;
  return (
    <>
      <Link href={links.plan(planId)} title={reason} className={className}>
        {phase === null || status === 'scheduled' ? (
          <PlanStatus status={status} />
        ) : (
          <NodePhase phase={phase} />
        )}
      </Link>
      {!isHeld(work) && children}
    </>
  );
}
