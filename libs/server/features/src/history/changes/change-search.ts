import { isUserName } from '@taintdeck/access';
import { instant, type ChangeFilter } from '@taintdeck/contract';
import type { VisibleCluster } from '@taintdeck/fleet';
import { latestAttribution } from '@taintdeck/history';
import { decodeCursor, DomainError, encodeCursor } from '@taintdeck/platform';
import { Prisma, type Transaction } from '@taintdeck/store';
import { z } from 'zod';
import { newestMatches, type Match } from './newest-matches';
import { likePattern, visibleChanges } from './visible-changes';

/** A change without its lists: enough to order, fold and count it. */
export interface FoundChange {
  readonly id: string;
  readonly clusterId: string;
  readonly sequence: number;
  readonly at: Date;
  readonly earliestAt: Date | null;
  readonly type: string;
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string;
  readonly pool: string | null;
  readonly keys: readonly string[];
  readonly effects: readonly string[];
  readonly planId: string | null;
  readonly fieldManager: string | null;
}

export interface Search {
  readonly clusters: readonly VisibleCluster[];
  readonly filter: ChangeFilter;
}

export interface Paging {
  readonly limit: number;
  readonly cursor?: string;
}

/** These add to the change that they refer to, and are not changes themselves. */
export const annotationTypes = ['evictions', 'attribution', 'landings'];

const position = z.tuple([instant, z.int(), z.string()]);
const { sql, join } = Prisma;

export function cursorAfter({ at, sequence, clusterId }: FoundChange): string {
  return encodeCursor([at, sequence, clusterId]);
}

/** Newest first. Each way to match is a query of its own, because Postgres reads no index in order for an OR. */
export async function findChanges(
  client: Transaction,
  { clusters, filter }: Search,
  { limit, cursor }: Paging,
  among: readonly Prisma.Sql[] = [],
): Promise<FoundChange[]> {
  const always = [...conditionsOfEveryWay({ clusters, filter }), ...among];
  if (cursor !== undefined) always.push(olderThan(cursor));
  const ways = await waysToMatch(client, filter);
  const queries: Prisma.Sql[] = [];
  for (const inTime of waysToBeInTime(filter))
    for (const { ordered, unordered } of ways)
      queries.push(
        await newestMatches(client, { ordered: [...always, inTime, ...ordered], unordered }, limit),
      );
  return client.$queryRaw<FoundChange[]>`
    SELECT id, cluster_id AS "clusterId", sequence::float8, at, earliest_at AS "earliestAt", type,
      subject_kind AS kind, namespace, name, pool, keys, effects, plan_id AS "planId", field_manager AS "fieldManager"
    FROM (${join(queries, ' UNION ')}) found
    ORDER BY at DESC, found.sequence DESC, cluster_id DESC LIMIT ${limit}`;
}

/** The query for every match, in no order. `among` must be a condition that an index answers. */
export async function allMatches(
  client: Transaction,
  search: Search,
  among: Prisma.Sql,
): Promise<Prisma.Sql> {
  const ways = (await waysToMatch(client, search.filter)).map(({ ordered, unordered }) =>
    join([sql`true`, ...ordered, ...unordered.map(({ ofRow }) => ofRow)], ' AND '),
  );
  return sql`
    SELECT id, cluster_id, sequence, at, subject_kind, namespace, name, pool, keys, plan_id FROM changes c
    WHERE ${join([among, ...conditionsOfEveryWay(search)], ' AND ')}
      AND (${join(waysToBeInTime(search.filter), ' OR ')}) AND (${join(ways, ' OR ')})`;
}

/** From one change back to another, with both. Each is given as `cursorAfter` gives it. */
export function between(newest: string, oldest: string): Prisma.Sql {
  return sql`(at, sequence, cluster_id) BETWEEN ${rowAt(oldest)} AND ${rowAt(newest)}`;
}

export function olderThan(cursor: string): Prisma.Sql {
  return sql`((at, sequence, cluster_id) < ${rowAt(cursor)})`;
}

function rowAt(cursor: string): Prisma.Sql {
  const [at, sequence, clusterId] = decodeCursor(cursor, position);
  return sql`(${new Date(at)}, ${sequence}, ${clusterId})`;
}

function conditionsOfEveryWay({
  clusters,
  filter: { since, until, excludeType = [] },
}: Search): Prisma.Sql[] {
  if (Date.parse(since ?? '') > Date.parse(until ?? ''))
    throw new DomainError('invalid', 'time_range_reversed');
  const from = since === undefined ? [] : [sql`at >= ${new Date(since)}`];
  return [visibleChanges(clusters), sql`type <> ALL(${[...annotationTypes, ...excludeType]})`, ...from];
}

function waysToBeInTime({ until, withGaps }: ChangeFilter): Prisma.Sql[] {
  if (until === undefined) return [sql`true`];
  const end = new Date(until);
  const straddling = sql`earliest_at IS NOT NULL AND tstzrange(LEAST(earliest_at, at), at) @> ${end}::timestamptz`;
  return [sql`at <= ${end}`, ...(withGaps ? [straddling] : [])];
}

async function waysToMatch(client: Transaction, filter: ChangeFilter): Promise<Match[]> {
  const { actor, key, effect, withGaps } = filter;
  const ordered = conditionsOf(filter);
  const unordered = [
    ...(key === undefined ? [] : [hasKey(key)]),
    ...(effect === undefined ? [] : [sql`effects @> ${[effect]}::text[]`]),
  ].map((condition) => ({ ofRow: condition, byIndex: condition }));
  const meansUser = actor !== undefined && filter.source === undefined && (await isUserName(client, actor));
  if (meansUser) ordered.push(sql`actor_type <> 'token'`);
  // The type repeats the condition of the index on actors.
  const own = sql`actor_name = ${actor} AND type <> 'attribution'`;
  const ways: Match[] = [{ ordered: actor === undefined ? ordered : [...ordered, own], unordered }];
  if (actor !== undefined) ways.push({ ordered, unordered: [...unordered, attributedTo(actor)] });
  const narrowed = actor !== undefined || ordered.length + unordered.length > 0;
  return withGaps && narrowed ? [...ways, { ordered: [sql`type = 'gap'`], unordered: [] }] : ways;
}

/** A later attribution corrects an earlier one. */
function attributedTo(actor: string): Match['unordered'][number] {
  const ofRow = sql`${actor} = (SELECT actor_name FROM ${latestAttribution} latest)`;
  const byIndex = sql`EXISTS (
    SELECT FROM changes named WHERE named.refers_to = c.id AND named.type = 'attribution' AND named.actor_name = ${actor}
      AND NOT EXISTS (
        SELECT FROM changes later
        WHERE later.refers_to = named.refers_to AND later.type = 'attribution' AND later.sequence > named.sequence))`;
  return { ofRow, byIndex };
}

/** Only `=` and `@>` are sure of an index, so `LIKE` is kept for a pattern. */
function fits(pattern: string): Prisma.Sql {
  return pattern.includes('*') ? sql`LIKE ${likePattern(pattern)}` : sql`= ${pattern}`;
}

function hasKey(pattern: string): Prisma.Sql {
  return pattern.includes('*')
    ? sql`EXISTS (SELECT FROM unnest(keys) key WHERE key ${fits(pattern)})`
    : sql`keys @> ${[pattern]}::text[]`;
}

function conditionsOf(filter: ChangeFilter): Prisma.Sql[] {
  const { node, pool, kind, namespace, name, source, type = [], planId } = filter;
  return [
    node !== undefined && sql`subject_kind = 'Node' AND name ${fits(node)}`,
    pool !== undefined && sql`pool ${fits(pool)}`,
    kind !== undefined && sql`subject_kind = ${kind}`,
    namespace !== undefined && sql`namespace ${fits(namespace)}`,
    name !== undefined && sql`name ${fits(name)}`,
    source !== undefined && sql`actor_type = ${source}`,
    type.length === 1 && sql`type = ${type[0]}`,
    type.length > 1 && sql`type = ANY(${type})`,
    planId !== undefined && sql`plan_id = ${planId}`,
  ].filter((condition) => condition !== false);
}
