import { Injectable } from '@nestjs/common';
import { countFindings, listFindings, type DraftOf, type ParamsOf } from '@taintdeck/contract';
import { Fleet, type VisibleCluster } from '@taintdeck/fleet';
import { Clock, decodeCursor, encodeCursor, Handles, type Call, type Reply } from '@taintdeck/platform';
import { findingRules } from '@taintdeck/scheduling';
import { Database, Prisma } from '@taintdeck/store';
import { z } from 'zod';
import { visibleChanges } from '../history/changes/visible-changes';
import { isMuted } from './finding-rows';
import { findingViews } from './finding-views';
import { FindingScans } from './finding-scans';

type Filter = ParamsOf<typeof listFindings>;

const position = z.tuple([z.int(), z.string()]);
const rank = Prisma.sql`COALESCE(array_position(${Object.keys(findingRules)}::text[], rule), 99)`;
/** Each number is padded to ten digits, so that node-2 sorts before node-10. */
const paddedNames = Prisma.sql`regexp_replace(
  regexp_replace(concat_ws(' ', cluster_name, namespace, name), '[0-9]+', '000000000\\&', 'g'),
  '0*([0-9]{10})', '\\1', 'g')`;

@Injectable()
export class FindingLists {
  constructor(
    private readonly database: Database,
    private readonly fleet: Fleet,
    private readonly scans: FindingScans,
    private readonly clock: Clock,
  ) {}

  @Handles(listFindings)
  async list({ actor, params }: Call<typeof listFindings>): Promise<Reply<typeof listFindings>> {
    const [afterRank, afterPlace] =
      params.cursor === undefined ? [0, ''] : decodeCursor(params.cursor, position);
    const clusters = await this.fleet.clusters(actor, params);
    const missing = await this.scans.catchUp(clusters);
    const { prisma } = this.database;
    const shown = params.show === 'all' ? [] : [Prisma.sql`${isMuted} = ${params.show === 'muted'}`];
    const matching = Prisma.join(
      [visibleFindings(clusters), ...findingConditions(params), ...shown],
      ' AND ',
    );
    const found = await prisma.$queryRaw<{ id: string; rank: number; place: string }[]>`
      SELECT * FROM (
        SELECT id, ${rank} AS rank, concat_ws(' ', ${paddedNames}, id) COLLATE "C" AS place
        FROM findings JOIN (SELECT id, name FROM clusters) c (cluster_id, cluster_name) USING (cluster_id)
        WHERE ${matching}
      ) ranked
      WHERE (rank, place) > (${afterRank}::bigint, ${afterPlace}) ORDER BY rank, place LIMIT ${params.limit + 1}`;
    const [{ total } = { total: 0 }] = await prisma.$queryRaw<{ total: number }[]>`
      SELECT count(*)::int AS total FROM findings WHERE ${matching}`;
    const page = found.slice(0, params.limit);
    const rows = await prisma.finding.findMany({ where: { id: { in: page.map(({ id }) => id) } } });
    const byId = new Map(rows.map((row) => [row.id, row]));
    const last = found.length > params.limit ? page.at(-1) : undefined;
    return {
      items: await findingViews(
        prisma,
        page.flatMap(({ id }) => byId.get(id) ?? []),
        clusters,
        this.clock.now(),
      ),
      nextCursor: last ? encodeCursor([last.rank, last.place]) : null,
      total,
      missing,
    };
  }

  @Handles(countFindings)
  async count({ actor, params }: Call<typeof countFindings>): Promise<Reply<typeof countFindings>> {
    const clusters = await this.fleet.clusters(actor, params);
    const missing = await this.scans.catchUp(clusters);
    const rules = await this.database.prisma.$queryRaw<DraftOf<typeof countFindings>['rules']>`
      SELECT rule, severity, count(*) FILTER (WHERE NOT ${isMuted})::int AS open,
        count(*) FILTER (WHERE ${isMuted})::int AS muted
      FROM findings WHERE ${visibleFindings(clusters)} GROUP BY rule, severity ORDER BY ${rank}`;
    return { rules, missing };
  }
}

/** Findings name their cluster and namespace as changes do. */
export function visibleFindings(clusters: readonly VisibleCluster[]): Prisma.Sql {
  return Prisma.sql`NOT cleared AND ${visibleChanges(clusters)}`;
}

/** For findings and for their periods, which have the same columns. */
export function findingConditions(filter: Omit<Filter, 'show'>): Prisma.Sql[] {
  const { severity, rule, poolRule, kind, namespace, name, key, search } = filter;
  return [
    severity && Prisma.sql`severity = ANY(${severity}::text[])`,
    rule && Prisma.sql`rule = ANY(${rule}::text[])`,
    poolRule && Prisma.sql`pool_rule = ${poolRule}`,
    kind && Prisma.sql`subject_kind = ${kind}`,
    namespace && Prisma.sql`namespace = ${namespace}`,
    name && Prisma.sql`name = ${name}`,
    key && Prisma.sql`${key} = ANY(keys)`,
    search &&
      Prisma.sql`strpos(lower(concat_ws(' ', concat_ws('/', namespace, name), array_to_string(keys, ' '))),
        lower(${search})) > 0`,
  ].filter((condition) => typeof condition === 'object');
}
