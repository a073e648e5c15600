import { endOfFlow, freeRoom, openNodes, poolName, renderReason, type Impact } from '@taintdeck/contract';
import { reason, roomResources, type Reason } from '@taintdeck/scheduling';
import { headerRow, section } from './table';
import type { Line } from './terminal';

const plain = (text: Reason): string => renderReason(text).replace('→', '->');

/** The two drawings of a plan's page, as tables. Pools whose room stays the same are left out. */
export function* poolLines(impact: Impact, showCluster: boolean): Generator<Line> {
  const titled = (code: string, names: string[], rows: readonly string[][]): Line[] => {
    const all = [headerRow('CLUSTER', ...names), ...rows].map((row) => row.slice(showCluster ? 0 : 1));
    return rows.length > 0 ? section(renderReason(reason(code)), all) : [];
  };
  yield* titled(
    'section_flows',
    ['FROM', 'TO', 'PODS'],
    (impact.flows ?? []).map(({ cluster, from, outcome, to, pods }) => [
      cluster,
      poolName(from),
      outcome === 'moved' ? poolName(to) : renderReason(endOfFlow(outcome, impact)),
      pods.toLocaleString('en'),
    ]),
  );
  yield* titled(
    'section_room',
    ['POOL', 'NODES', 'CPU', 'MEMORY', 'PODS'],
    (impact.room ?? [])
      .filter(({ changes }) => changes)
      .map((room) => [
        room.cluster,
        poolName(room.pool),
        plain(openNodes(room)),
        ...roomResources.map((resource) => plain(freeRoom(room, resource, impact))),
        room.taints.length > 0 ? renderReason(reason('room_taints', { taints: room.taints.join(', ') })) : '',
      ]),
  );
}
