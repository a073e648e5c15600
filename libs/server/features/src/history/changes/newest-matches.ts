import { Prisma, type Transaction } from '@taintdeck/store';

/** Conditions on `changes c`, all of which must hold. */
export interface Match {
  /** Those that an index can give newest first. */
  readonly ordered: readonly Prisma.Sql[];
  /** The others, each as a test of one row and in a form that an index answers in no order. */
  readonly unordered: readonly { readonly ofRow: Prisma.Sql; readonly byIndex: Prisma.Sql }[];
}

const { sql, join } = Prisma;

const columns = sql`id, cluster_id, sequence, at, earliest_at, type, subject_kind, namespace, name, pool, keys,
  effects, plan_id, field_manager`;
const newestFirst = sql`ORDER BY at DESC, sequence DESC, cluster_id DESC`;

/** What matches fewer than one change in this many is rare. */
const rarity = 40;
const shortestWalk = 4000;

/**
 * The query for the newest matches. A common value fills the page from the newest changes, and a rare one is quicker
 * to fetch whole and sort. Postgres' statistics cannot tell the two apart, so a short walk finds out.
 */
export async function newestMatches(
  client: Transaction,
  { ordered, unordered }: Match,
  limit: number,
): Promise<Prisma.Sql> {
  const newest = (conditions: readonly Prisma.Sql[], count: number): Prisma.Sql =>
    sql`(SELECT ${columns} FROM changes c WHERE ${join(conditions, ' AND ')} ${newestFirst} LIMIT ${count})`;
  if (unordered.length === 0) return newest(ordered, limit);

  const rowTests = unordered.map(({ ofRow }) => ofRow);
  const near = await client.$queryRaw<{ id: string }[]>`
    SELECT id FROM ${newest(ordered, Math.max(shortestWalk, limit * rarity))} c
    WHERE ${join(rowTests, ' AND ')} ${newestFirst} LIMIT ${limit}`;
  if (near.length === limit)
    return sql`(SELECT ${columns} FROM changes WHERE id = ANY(${near.map(({ id }) => id)}::text[]))`;

  const conditions = [...ordered, ...unordered.map(({ byIndex }) => byIndex)];
  // OFFSET 0 has the inner query planned by itself, without the order that would tempt Postgres to walk on.
  return sql`(
    SELECT * FROM (SELECT ${columns} FROM changes c WHERE ${join(conditions, ' AND ')} OFFSET 0) matching
    ${newestFirst} LIMIT ${limit})`;
}
