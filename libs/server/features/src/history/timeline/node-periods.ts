import { Injectable } from '@nestjs/common';
import type { VisibleCluster } from '@taintdeck/fleet';
import { readVersions, type NodeVersion } from '@taintdeck/history';
import { subjectKey } from '@taintdeck/scheduling';
import { Database, Prisma } from '@taintdeck/store';
import { LRUCache } from 'lru-cache';
import type { Interval } from './spans';

export interface NodePeriod extends Interval {
  readonly node: NodeVersion;
}

export interface ClusterPeriods {
  readonly knownFrom: number;
  readonly periods: readonly NodePeriod[];
}

const mostVersions = 20_000;
const { sql } = Prisma;

/** What a cluster's nodes were during a stretch of time. */
@Injectable()
export class NodePeriods {
  /** A live timeline asks for nearly the same versions again and again, and they never change. */
  private readonly versions = new LRUCache<number, NodeVersion>({ max: 2 * mostVersions, ttl: 300_000 });

  constructor(private readonly database: Database) {}

  /** Of the named nodes, or of all. Where there are too many versions, the oldest part stays unknown. */
  async during(
    cluster: VisibleCluster,
    window: Interval,
    names?: readonly string[],
  ): Promise<ClusterPeriods> {
    const { prisma } = this.database;
    const [from, to] = [new Date(window.from), new Date(window.to)];
    const subjects = names?.map((name) => subjectKey({ kind: 'Node', namespace: null, name }));
    const wanted = sql`category = 'Node' AND ${subjects ? sql`subject = ANY(${subjects})` : sql`true`}`;
    const rows = await prisma.$queryRaw<{ id: number; start: Date; end: Date | null }[]>`
      SELECT id::float8, valid_from AS start, valid_to AS "end" FROM object_versions
      WHERE cluster_id = ${cluster.id} AND ${wanted} AND valid_to IS NULL AND valid_from <= ${to}
      UNION ALL
      SELECT id::float8, valid_from, valid_to FROM object_versions
      WHERE cluster_id = ${cluster.id} AND ${wanted} AND valid_to IS NOT NULL
        AND tstzrange(valid_from, valid_to) && tstzrange(${from}, ${to}, '[]')
      ORDER BY "end" DESC NULLS FIRST LIMIT ${mostVersions}`;
    const nodes = new Map(rows.map(({ id }) => [id, this.versions.get(id)]));
    const missing = rows.map(({ id }) => id).filter((id) => !nodes.get(id));
    for (const { id, data } of await readVersions<'Node'>(prisma, missing)) {
      nodes.set(id, data);
      this.versions.set(id, data);
    }
    const cut = rows.length === mostVersions ? rows.at(-1)?.end : null;
    const knownFrom = Math.max(
      window.from,
      (cluster.keptSince ?? cluster.baselineAt)?.getTime() ?? 0,
      cut?.getTime() ?? 0,
    );
    const knownUntil = Math.min(window.to, cluster.removedAt?.getTime() ?? Infinity);
    const periods = rows.flatMap(({ id, start, end }) => {
      const node = nodes.get(id);
      const held = {
        from: Math.max(start.getTime(), knownFrom),
        to: Math.min(end?.getTime() ?? Infinity, knownUntil),
      };
      return node && held.from < held.to ? [{ ...held, node }] : [];
    });
    return { knownFrom, periods };
  }
}
