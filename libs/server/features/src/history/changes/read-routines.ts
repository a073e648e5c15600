import type { VisibleCluster } from '@taintdeck/fleet';
import type { rows, Transaction } from '@taintdeck/store';
import type { FoundChange } from './change-search';
import { evictionsUnknown, readSequels } from './change-views';
import { routineOf, startUpMinutes, type Routine } from './routine';

type Row = Pick<
  rows.Change,
  'id' | 'type' | 'before' | 'after' | 'earliestAt' | 'details' | 'fieldManager'
> & {
  readonly starting: boolean;
};

/** By id, for those that are routine. It does not depend on a filter or a page, so a fold opens to what it counted. */
export async function readRoutines(
  client: Transaction,
  clusters: readonly VisibleCluster[],
  changes: readonly FoundChange[],
): Promise<Map<string, Routine>> {
  const routines = new Map<string, Routine>();
  const ids = changes.filter(({ kind, planId }) => kind === 'Node' && planId === null).map(({ id }) => id);
  if (ids.length === 0) return routines;
  const records = await client.$queryRaw<Row[]>`
    SELECT id, type, before, after, earliest_at AS "earliestAt", details, field_manager AS "fieldManager",
      COALESCE((
        SELECT bool_or(type IN ('node-added', 'node-recreated') AND cluster_id = c.cluster_id) FROM changes
        WHERE name = c.name AND at BETWEEN c.at - make_interval(mins => ${startUpMinutes}) AND c.at
      ), false) AS starting
    FROM changes c
    WHERE id = ANY(${ids}::text[]) AND actor_type = 'external' AND details -> 'unconfirmedPlanId' IS NULL`;
  const sequels = await readSequels(client, clusters, ids);
  for (const record of records) {
    const { attribution, evicted } = sequels.get(record.id) ?? {};
    const named = attribution
      ? [attribution.name, attribution.audit.impersonatedUser, ...attribution.audit.otherUsers]
      : [];
    const routine = routineOf({
      ...record,
      users: named.filter((name) => name !== null),
      harmful: (evicted?.size ?? 0) > 0 || evictionsUnknown(record),
    });
    if (routine) routines.set(record.id, routine);
  }
  return routines;
}
