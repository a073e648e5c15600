import { reason, type Reason, type RoomResource } from '@taintdeck/scheduling';
import { renderReason, type Locale } from '../messages/render-reason';
import type { Impact } from '../operations/impact';

export type PodFlow = NonNullable<Impact['flows']>[number];
export type PoolRoom = NonNullable<Impact['room']>[number];

const units = {
  cpu: { size: 1000, suffix: '', digits: 1 },
  memory: { size: 2 ** 30, suffix: ' GiB', digits: 1 },
  pods: { size: 1, suffix: '', digits: 0 },
};

export function poolName(pool: string | null, locale: Locale = 'en'): string {
  return pool ?? renderReason(reason('pool_none'), locale);
}

/** What became of the pods of a flow that did not move. Its number of Pending pods is the lead's, and as sure. */
export function endOfFlow(outcome: string, { outcomes }: Pick<Impact, 'outcomes'>): Reason {
  const certain = outcomes?.counts.uncertain === 0 ? 'yes' : 'no';
  return reason('flow_end', { outcome: outcome.replace('-', '_'), certain });
}

/** How much of a resource is free, before and after. It rounds down, so that it promises nothing that is not there. */
export function freeRoom(
  { before, after }: PoolRoom,
  resource: RoomResource,
  { complete }: Pick<Impact, 'complete'>,
  locale: Locale = 'en',
): Reason {
  const [was, will] = [before[resource], after[resource]];
  if (!was || !will) return reason('room_unknown');
  const { size, suffix, digits } = units[resource];
  const [from, to] = [was.free / size, will.free / size].map((amount) => {
    const scale = 10 ** (amount < 100 ? digits : 0);
    return (Math.floor(amount * scale) / scale).toLocaleString(locale);
  });
  return reason('room_free', {
    amounts: `${from === to ? '' : `${from} → `}${to}${suffix}`,
    sure: complete ? 'yes' : 'no',
  });
}

export function openNodes({ before, after }: PoolRoom): Reason {
  return reason('room_nodes', {
    before: before.openNodes,
    after: after.openNodes,
    count: before.nodes,
    changes: before.openNodes === after.openNodes ? 'no' : 'yes',
  });
}
