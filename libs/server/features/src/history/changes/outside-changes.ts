import type { VisibleCluster } from '@taintdeck/fleet';
import type { rows, Transaction } from '@taintdeck/store';
import type { FoundChange } from './change-search';
import { evictionsUnknown, readSequels } from './change-views';
import { routineOf, startUpMinutes, type Routine } from './routine';

type Row = Pick<rows.Change, 'id' | 'before' | 'after' | 'details'> & { readonly starting: boolean };

/** A change to a node that no plan made. */
export interface OutsideChange
  extends
    Omit<Row, 'starting'>,
    Pick<FoundChange, 'clusterId' | 'type' | 'at' | 'earliestAt' | 'fieldManager'> {
  readonly attribution: object | null;
  readonly routine: Routine | undefined;
}

export async function readOutsideChanges(
  client: Transaction,
  clusters: readonly VisibleCluster[],
  changes: readonly FoundChange[],
): Promise<OutsideChange[]> {
  const unplanned = changes.filter(({ kind, planId }) => kind === 'Node' && planId === null);
  const ids = unplanned.map(({ id }) => id);
  if (ids.length === 0) return [];
  const records = await client.$queryRaw<Row[]>`
    SELECT id, before, after, details,
      CASE WHEN type IN ('taints', 'labels') THEN COALESCE((
        SELECT bool_or(type IN ('node-added', 'node-recreated') AND cluster_id = c.cluster_id) FROM changes
        WHERE name = c.name AND at BETWEEN c.at - make_interval(mins => ${startUpMinutes}) AND c.at
      ), false) ELSE false END AS starting
    FROM changes c
    WHERE id = ANY(${ids}::text[]) AND actor_type = 'external' AND details -> 'unconfirmedPlanId' IS NULL`;
  const byId = new Map(records.map((record) => [record.id, record]));
  const sequels = await readSequels(client, clusters, ids);
  return unplanned.flatMap(({ id, clusterId, type, at, earliestAt, fieldManager }) => {
    const record = byId.get(id);
    if (!record) return [];
    const { before, after, details } = record;
    // Labels that were found after a gap may be of several writers.
    const starting = record.starting && (type !== 'labels' || earliestAt === null);
    const { attribution = null, evicted } = sequels.get(id) ?? {};
    const named = attribution
      ? [attribution.name, attribution.audit.impersonatedUser, ...attribution.audit.otherUsers]
      : [];
    const users = named.filter((name) => name !== null);
    const harmful =
      (evicted?.size ?? 0) > 0 || evictionsUnknown({ type, before, after, earliestAt, details });
    const routine = routineOf({ type, before, after, starting, fieldManager, users, harmful });
    return {
      id,
      clusterId,
      type,
      before,
      after,
      at,
      earliestAt,
      details,
      fieldManager,
      attribution,
      routine,
    };
  });
}
