import { IconDoorExit, IconStopwatch } from '@tabler/icons-react';
import type { PodOnNode } from '@taintdeck/contract';
import { isFinished } from '@taintdeck/scheduling';
import { useNow, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Status } from '../kit/status';
import { useDuration } from '../verdict/use-duration';

const isBarred = ({ cells }: PodOnNode): boolean =>
  cells.some(({ taint, toleration }) => toleration === null && taint.effect === 'NoSchedule');
const isDismissed = ({ notes }: PodOnNode): boolean =>
  notes.some(({ code }) => code === 'verdict_daemon_pod_deleted');

export const isLeaving = (pod: PodOnNode): boolean => pod.evictedAfterSeconds !== null || isDismissed(pod);

/** Lower is more urgent. */
export function urgencyOf(pod: PodOnNode): number {
  if (isFinished(pod) || pod.terminating) return 3;
  if (isLeaving(pod)) return 0;
  return isBarred(pod) || pod.notes.length > 0 ? 1 : 2;
}

/** What the node's taints will do to a pod that is on it. */
export function PodFate({ pod }: { readonly pod: PodOnNode }): ReactNode {
  const t = useTranslations('node.fates');
  const words = useTranslations('verdict');
  const duration = useDuration();
  const { evictedAfterSeconds: seconds, estimatedEvictionAt } = pod;
  if (pod.terminating) return <Status tone="neutral">{words('terminating')}</Status>;
  if (isFinished(pod)) return <Status tone="neutral">{pod.phase}</Status>;
  if (seconds === 0 || isDismissed(pod)) {
    return (
      <Status tone="bad" icon={IconDoorExit}>
        {t(seconds === 0 ? 'atOnce' : 'dismissed')}
      </Status>
    );
  }
  if (seconds !== null) {
    return (
      <Status tone="warn" icon={IconStopwatch} title={t('estimateHint', { delay: duration(seconds) })}>
        {estimatedEvictionAt === null ? (
          t('within', { delay: duration(seconds) })
        ) : (
          <Countdown to={estimatedEvictionAt} />
        )}
      </Status>
    );
  }
  if (!isBarred(pod)) return <Status tone="good">{t('stays')}</Status>;
  return (
    <Status tone="warn" title={t('barredHint')}>
      {t('barred')}
    </Status>
  );
}

function Countdown({ to }: { readonly to: string }): ReactNode {
  const t = useTranslations('node.fates');
  const duration = useDuration();
  const left = Math.ceil((Date.parse(to) - useNow({ updateInterval: 1000 }).getTime()) / 1000);
  return left > 0 ? t('countdown', { left: duration(left) }) : t('due');
}
