import { cordonTaint } from '@taintdeck/scheduling';
import { Prisma, type Transaction } from '@taintdeck/store';
import { allMatches, type FoundChange, type Search } from './change-search';
import { visibleChanges } from './visible-changes';

const { sql } = Prisma;

/** What an entry says of the changes that it folds. */
export interface Totals {
  readonly changeCount: number;
  readonly subjectCount: number;
  readonly clusterIds: readonly string[];
  readonly pools: readonly string[];
  readonly keys: readonly string[];
  readonly firstAt: Date;
  readonly evictedCount: number;
  readonly landedCount: number;
}

/** Of all the matching changes of each plan, whichever page they would fall on. */
export async function totalsOfPlans(
  client: Transaction,
  search: Search,
  planIds: readonly string[],
): Promise<Map<string, Totals>> {
  if (planIds.length === 0) return new Map();
  const rows = await client.$queryRaw<(Totals & { planId: string })[]>`
    WITH own AS (${await allMatches(client, search, sql`plan_id = ANY(${planIds}::text[])`)}),
      touched AS (SELECT plan_id, array_agg(DISTINCT key) AS keys FROM own, unnest(keys) key GROUP BY 1),
      evicted AS (
        SELECT plan_id, count(DISTINCT (id, uid))::int AS count FROM (
          SELECT own.plan_id, own.id, own.cluster_id, pod ->> 'namespace' AS namespace, pod ->> 'uid' AS uid
          FROM own JOIN changes e ON e.refers_to = own.id AND e.type = 'evictions',
            jsonb_array_elements(e.details -> 'pods') pod
        ) pods WHERE ${visibleChanges(search.clusters)} GROUP BY 1),
      landed AS (
        SELECT plan_id, count(DISTINCT (cluster_id, namespace, kind, name))::int AS count FROM (
          SELECT own.plan_id, own.cluster_id, workload.*
          FROM own JOIN changes l ON l.refers_to = own.id AND l.type = 'landings',
            jsonb_to_recordset(l.details -> 'workloads') AS workload (kind text, namespace text, name text)
        ) workloads WHERE ${visibleChanges(search.clusters)} GROUP BY 1),
      counted AS (
        SELECT plan_id, count(*)::int AS "changeCount", min(at) AS "firstAt",
          count(DISTINCT (cluster_id, subject_kind, namespace, name))::int AS "subjectCount",
          array_agg(DISTINCT cluster_id) AS "clusterIds", array_remove(array_agg(DISTINCT pool), NULL) AS pools
        FROM own GROUP BY 1)
    SELECT plan_id AS "planId", "changeCount", "firstAt", "subjectCount", "clusterIds", pools,
      COALESCE(touched.keys, '{}') AS keys, COALESCE(evicted.count, 0) AS "evictedCount",
      COALESCE(landed.count, 0) AS "landedCount"
    FROM counted LEFT JOIN touched USING (plan_id) LEFT JOIN evicted USING (plan_id)
      LEFT JOIN landed USING (plan_id)`;
  return new Map(rows.map((row) => [row.planId, row]));
}

/** Those of these plans that have a matching change for which the condition holds. */
export async function plansWith(
  client: Transaction,
  search: Search,
  planIds: readonly string[],
  condition: Prisma.Sql,
): Promise<string[]> {
  if (planIds.length === 0) return [];
  const matches = await allMatches(client, search, sql`plan_id = ANY(${planIds}::text[]) AND ${condition}`);
  const rows = await client.$queryRaw<{ id: string }[]>`SELECT DISTINCT plan_id AS id FROM (${matches}) own`;
  return rows.map(({ id }) => id);
}

/**
 * The node controller follows each cordon and uncordon with a taint. These are the ids of such changes where the
 * cordon is an evacuation's and matches too, so that its entry stands for both.
 */
export async function cordonEchoes(
  client: Transaction,
  search: Search,
  changes: readonly FoundChange[],
): Promise<Set<string>> {
  const ids = changes.filter(mirrorsCordon).map(({ id }) => id);
  if (ids.length === 0) return new Set();
  const echoes = await client.$queryRaw<{ id: string; cordonId: string }[]>`
    SELECT echo.id, cordon.id AS "cordonId" FROM changes echo,
      LATERAL (
        SELECT id, plan_id FROM changes
        WHERE name = echo.name AND cluster_id = echo.cluster_id AND type = 'cordon' AND sequence < echo.sequence
          AND at BETWEEN echo.at - interval '5 minutes' AND echo.at
        ORDER BY at DESC, sequence DESC LIMIT 1
      ) cordon JOIN plans p ON p.id = cordon.plan_id
    WHERE echo.id = ANY(${ids}::text[]) AND p.method ->> 'strategy' = 'evacuate'`;
  if (echoes.length === 0) return new Set();
  const cordonIds = echoes.map(({ cordonId }) => cordonId);
  const matches = await allMatches(client, search, sql`id = ANY(${cordonIds}::text[])`);
  const rows = await client.$queryRaw<{ id: string }[]>`SELECT id FROM (${matches}) own`;
  const matching = new Set(rows.map(({ id }) => id));
  return new Set(echoes.filter(({ cordonId }) => matching.has(cordonId)).map(({ id }) => id));
}

function mirrorsCordon({ type, planId, keys, effects, fieldManager }: FoundChange): boolean {
  return (
    type === 'taints' &&
    planId === null &&
    keys.join() === cordonTaint.key &&
    effects.join() === cordonTaint.effect &&
    !fieldManager?.startsWith('kubectl')
  );
}
