import { Prisma, type Transaction } from '@taintdeck/store';
import { allMatches, type Search } from './change-search';
import type { Fold } from './folding';
import { visibleChanges } from './visible-changes';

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

/** By a plan's id, of all its matching changes on whichever page. By the id of its newest change, of any other fold. */
export async function totalsOfFolds(
  client: Transaction,
  search: Search,
  planIds: readonly string[],
  folds: readonly Fold[],
): Promise<Map<string, Totals>> {
  if (planIds.length + folds.length === 0) return new Map();
  const ids = folds.flat().map(({ id }) => id);
  const newest = folds.flatMap((fold) => fold.map(() => fold[0].id));
  const among = Prisma.sql`(plan_id = ANY(${planIds}::text[]) OR id = ANY(${ids}::text[]))`;
  const rows = await client.$queryRaw<(Totals & { fold: string })[]>`
    WITH own AS (
        SELECT *, COALESCE(plan_id, newest) AS fold FROM (${await allMatches(client, search, among)}) matching
        LEFT JOIN unnest(${ids}::text[], ${newest}::text[]) member (id, newest) USING (id)),
      touched AS (SELECT fold, array_agg(DISTINCT key) AS keys FROM own, unnest(keys) key GROUP BY 1),
      evicted AS (
        SELECT fold, count(DISTINCT (id, uid))::int AS count FROM (
          SELECT own.fold, own.id, own.cluster_id, pod ->> 'namespace' AS namespace, pod ->> 'uid' AS uid
          FROM own JOIN changes e ON e.refers_to = own.id AND e.type = 'evictions',
            jsonb_array_elements(e.details -> 'pods') pod
        ) pods WHERE ${visibleChanges(search.clusters)} GROUP BY 1),
      landed AS (
        SELECT fold, count(DISTINCT (cluster_id, namespace, kind, name))::int AS count FROM (
          SELECT own.fold, own.cluster_id, workload.*
          FROM own JOIN changes l ON l.refers_to = own.id AND l.type = 'landings',
            jsonb_to_recordset(l.details -> 'workloads') AS workload (kind text, namespace text, name text)
        ) workloads WHERE ${visibleChanges(search.clusters)} GROUP BY 1),
      counted AS (
        SELECT fold, count(*)::int AS "changeCount", min(at) AS "firstAt",
          count(DISTINCT (cluster_id, subject_kind, namespace, name))::int AS "subjectCount",
          array_agg(DISTINCT cluster_id) AS "clusterIds", array_remove(array_agg(DISTINCT pool), NULL) AS pools
        FROM own GROUP BY 1)
    SELECT fold, "changeCount", "firstAt", "subjectCount", "clusterIds", pools,
      COALESCE(touched.keys, '{}') AS keys, COALESCE(evicted.count, 0) AS "evictedCount",
      COALESCE(landed.count, 0) AS "landedCount"
    FROM counted LEFT JOIN touched USING (fold) LEFT JOIN evicted USING (fold)
      LEFT JOIN landed USING (fold)`;
  return new Map(rows.map((row) => [row.fold, row]));
}
