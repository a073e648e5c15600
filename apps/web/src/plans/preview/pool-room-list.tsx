import { useDisclosure } from '@mantine/hooks';
import { freeRoom, openNodes, poolName, type Impact, type PoolRoom } from '@taintdeck/contract';
import { reason, roomResources, type ResourceRoom } from '@taintdeck/scheduling';
import { useLocale, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Panel } from '../../kit/page';
import classes from './drawings.module.css';
import { FoldButton } from './fold-button';
import { Rows } from './rows';

/** Each pool's CPU, memory and pods, before and after. The words beside the bars say what they show. */
export function PoolRoomList({ impact }: { readonly impact: Impact }): ReactNode {
  const t = useTranslations('planPreview.room');
  const sentence = useReason();
  const [open, { toggle }] = useDisclosure();
  const pools = impact.room ?? [];
  const changing = pools.filter(({ changes }) => changes);
  if (changing.length === 0) return null;
  const same = pools.filter(({ changes }) => !changes);
  const spansClusters = pools.some(({ cluster }) => cluster !== pools[0]?.cluster);
  const rows = (some: readonly PoolRoom[]): ReactNode => (
    <Rows items={some} atFirst={6}>
      {(room) => <PoolRow room={room} impact={impact} showCluster={spansClusters} />}
    </Rows>
  );
  return (
    <Panel
      flush
      title={sentence(reason('section_room'))}
      description={t('hint')}
      actions={
        <div className={classes.legend} aria-hidden>
          {(['requested', impact.complete ? 'free' : 'unsure', 'closed'] as const).map((part) => (
            <span key={part}>
              <i data-part={part} />
              {t(`parts.${part}`)}
            </span>
          ))}
        </div>
      }
    >
      {rows(changing)}
      {same.length > 0 && (
        <div className={classes.same}>
          <FoldButton open={open} onClick={toggle}>
            {t('same', { count: same.length })}
          </FoldButton>
        </div>
      )}
      {open && rows(same)}
    </Panel>
  );
}

interface PoolRowProps {
  readonly room: PoolRoom;
  readonly impact: Impact;
  readonly showCluster: boolean;
}

function PoolRow({ room, impact, showCluster }: PoolRowProps): ReactNode {
  const t = useTranslations('planPreview.room');
  const sentence = useReason();
  const locale = useLocale();
  const { cluster, pool, taints, before, after } = room;
  return (
    <div className={classes.pool}>
      <div>
        <b>{poolName(pool, locale)}</b>
        {showCluster && <span> · {cluster}</span>}
        <small>{sentence(openNodes(room))}</small>
      </div>
      {roomResources.map((resource) => {
        const sides = { before: before[resource], after: after[resource] };
        const scale = Math.max(
          1,
          ...Object.values(sides).flatMap((side) => (side ? [side.allocatable, side.requested] : [])),
        );
        return (
          <div key={resource} className={classes.resource}>
            <div>
              <span>{t(`resources.${resource}`)}</span> {sentence(freeRoom(room, resource, impact, locale))}
            </div>
            {(['before', 'after'] as const).map((side) => (
              <Bar key={side} label={t(side)} amounts={sides[side]} scale={scale} sure={impact.complete} />
            ))}
          </div>
        );
      })}
      {taints.length > 0 && <small>{sentence(reason('room_taints', { taints: taints.join(', ') }))}</small>}
    </div>
  );
}

interface BarProps {
  readonly label: string;
  readonly amounts: ResourceRoom | null;
  readonly scale: number;
  readonly sure: boolean;
}

/** What is neither requested nor free is on closed nodes, or on nodes that are lost. */
function Bar({ label, amounts, scale, sure }: BarProps): ReactNode {
  const width = (amount: number): string => `${(100 * amount) / scale}%`;
  return (
    <div className={classes.bar} aria-hidden>
      <small>{label}</small>
      <div data-part={amounts ? 'closed' : 'unknown'}>
        {amounts && <i data-part="requested" style={{ width: width(amounts.requested) }} />}
        {amounts && <i data-part={sure ? 'free' : 'unsure'} style={{ width: width(amounts.free) }} />}
      </div>
    </div>
  );
}
