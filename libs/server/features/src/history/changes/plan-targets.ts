import { instant, type Draft, type Page, type planTarget } from '@taintdeck/contract';
import { decodeCursor, encodeCursor } from '@taintdeck/platform';
import { Prisma, type Transaction } from '@taintdeck/store';
import { z } from 'zod';
import { allMatches, type Paging, type Search } from './change-search';
import { readChanges } from './change-views';

interface Row {
  readonly firstAt: Date;
  readonly clusterId: string;
  readonly sequence: number;
  readonly ids: string[];
}

const position = z.tuple([instant, z.string(), z.int()]);
const { sql } = Prisma;

/** A plan's matching changes by node or workload, in the order in which it came to them. */
export async function readTargets(
  client: Transaction,
  search: Search,
  planId: string,
  { limit, cursor }: Paging,
): Promise<Page<Draft<typeof planTarget>>> {
  const after = cursor === undefined ? null : decodeCursor(cursor, position);
  const rows = await client.$queryRaw<Row[]>`
    SELECT min(at) AS "firstAt", cluster_id AS "clusterId", min(sequence)::float8 AS sequence,
      array_agg(id ORDER BY sequence) AS ids
    FROM (${await allMatches(client, search, sql`plan_id = ${planId}`)}) own
    GROUP BY cluster_id, subject_kind, namespace, name
    HAVING ${after ? sql`(min(at), cluster_id, min(sequence)) > (${new Date(after[0])}, ${after[1]}, ${after[2]})` : sql`true`}
    ORDER BY 1, 2, 3 LIMIT ${limit + 1}`;
  const shown = rows.slice(0, limit);
  const views = await readChanges(
    client,
    search.clusters,
    shown.flatMap(({ ids }) => ids),
  );
  const byId = new Map(views.map((view) => [view.id, view]));
  const items = shown.flatMap(({ ids }) => {
    const changes = ids.flatMap((id) => byId.get(id) ?? []);
    const [first] = changes;
    return first ? { cluster: first.cluster, subject: first.subject, pool: first.pool, changes } : [];
  });
  const last = rows.length > limit ? shown.at(-1) : undefined;
  return { items, nextCursor: last ? encodeCursor([last.firstAt, last.clusterId, last.sequence]) : null };
}
