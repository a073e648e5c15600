import { IconCircleDashed, IconCircleOff } from '@tabler/icons-react';
import { isClosed, type FitNow, type GroupPlacement, type NodeGroup } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { Status } from '../kit/status';
import { FitStatus, isRuledOut } from './fit';
import { Line } from './line';
import { Kind } from './names';

const notNowLook = { tone: 'warn', icon: IconCircleOff } as const;

export function NotNow({ pill }: { readonly pill?: boolean }): ReactNode {
  const t = useTranslations('verdict');
  return (
    <Status {...notNowLook} pill={pill} title={t('notNowHint')}>
      {t('notNow')}
    </Status>
  );
}

export function NotJudged({ why }: { readonly why: string }): ReactNode {
  const t = useTranslations('verdict');
  return (
    <Status tone="neutral" pill title={why}>
      {t('notJudged')}
    </Status>
  );
}

export function OtherScheduler({ name }: { readonly name: string | null }): ReactNode {
  const t = useTranslations('verdict');
  return name !== null && <NotJudged why={t('otherScheduler', { name })} />;
}

/** Allowed on some of the group's nodes, and none of them takes a pod now. */
export function isClosedNow({ parts }: Pick<GroupPlacement, 'parts'>): boolean {
  const allowed = parts.filter(({ verdict }) => verdict.schedulable);
  return allowed.length > 0 && allowed.every(({ verdict }) => isClosed(verdict.now));
}

export function PlacementStatus({
  placement,
  pill,
}: {
  readonly placement: GroupPlacement;
  readonly pill?: boolean;
}): ReactNode {
  const t = useTranslations('verdict.emptyPool');
  const { group, cell } = placement;
  if (isClosedNow(placement)) return <NotNow pill={pill} />;
  if (!group.emptyPool || isRuledOut(cell.fit)) return <FitStatus fit={cell.fit} pill={pill} />;
  const { canGrow } = group.emptyPool;
  return (
    <Status tone={canGrow ? 'good' : 'neutral'} icon={IconCircleDashed} pill={pill}>
      {t(canGrow ? 'onNewNode' : 'noGrowth')}
    </Status>
  );
}

interface ObstacleLinesProps {
  readonly obstacles: FitNow['obstacles'];
  /** How many nodes were judged. */
  readonly total: number;
  readonly look?: Pick<Parameters<typeof Line>[0], 'tone' | 'icon'>;
}

export function ObstacleLines({ obstacles, total, look = notNowLook }: ObstacleLinesProps): ReactNode {
  const t = useTranslations('verdict');
  const sentence = useReason();
  return obstacles.map(({ filter, reason, nodeCount: count }, index) => (
    <Line key={index} {...look}>
      <span>
        {sentence(reason)}{' '}
        <Kind>{count < total ? `${filter} · ${t('onSomeNodes', { count, total })}` : filter}</Kind>
      </span>
    </Line>
  ));
}

export function FitNowLines({ now }: { readonly now: FitNow }): ReactNode {
  const t = useTranslations('verdict');
  const { allowedNodeCount: total, fittingNodeCount: count, obstacles, notJudged } = now;
  const isSure = notJudged.length === 0;
  return (
    <>
      {count > 0 && (
        <Line tone={isSure ? 'good' : 'neutral'}>
          {t(isSure ? 'fitsNow' : 'mayFitNow', { count, total })}
        </Line>
      )}
      <ObstacleLines obstacles={obstacles} total={total} />
    </>
  );
}

/** What a pool with no node would do for a pod that its next node allows, or does not. */
export function EmptyPoolLine({
  pool,
  allowed,
}: {
  readonly pool: NonNullable<NodeGroup['emptyPool']>;
  readonly allowed: boolean;
}): ReactNode {
  const t = useTranslations('verdict.emptyPool');
  if (!pool.canGrow) return <Line tone="neutral">{t('cannotGrowHint')}</Line>;
  return <Line tone={allowed ? 'info' : 'neutral'}>{t(allowed ? 'couldTakeHint' : 'judgedAsNext')}</Line>;
}
