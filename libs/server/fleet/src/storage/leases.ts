import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { Injectable } from '@nestjs/common';
import { Database, Prisma } from '@taintdeck/store';

/** A replica that stops renewing loses its clusters this much later. All lease times are the database's. */
export const leaseSeconds = 6;

/** The right to write about one cluster. A write with an older fence than the row's is refused. */
export interface Lease {
  readonly clusterId: string;
  readonly clusterName: string;
  readonly fence: number;
}

/** All that the cluster showed until then is stored. */
export interface Contact extends Pick<Lease, 'clusterId' | 'fence'> {
  readonly at: Date;
}

@Injectable()
export class Leases {
  private readonly holder = `${hostname()}/${process.pid}/${randomBytes(4).toString('hex')}`;

  constructor(private readonly database: Database) {}

  /**
   * Extends this replica's life and its leases, and stores when each cluster was last heard from.
   * Gives the fences that it holds, and how many replicas live.
   */
  async renew(contacts: readonly Contact[]): Promise<{ fences: Map<string, number>; replicas: number }> {
    const [row] = await this.database.prepared<{ fences: Record<string, number> | null; others: number }>(
      'renew leases',
      Prisma.sql`
        WITH alive AS (
          INSERT INTO replicas (id, expires_at) VALUES (${this.holder}, now() + make_interval(secs => ${leaseSeconds}))
          ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at
        ), renewed AS (
          -- A row that is locked is being written to, which renews it as well.
          UPDATE cluster_leases l SET expires_at = now() + make_interval(secs => ${leaseSeconds}),
            observed_at = GREATEST(l.observed_at, contact.at)
          FROM (SELECT cluster_id, fence FROM cluster_leases WHERE holder = ${this.holder} FOR UPDATE SKIP LOCKED) held
            LEFT JOIN json_to_recordset(${JSON.stringify(contacts)}::json) AS contact ("clusterId" text, fence int, at timestamptz)
              ON contact."clusterId" = held.cluster_id AND contact.fence = held.fence
          WHERE l.cluster_id = held.cluster_id
        )
        SELECT (SELECT json_object_agg(cluster_id, fence) FROM cluster_leases WHERE holder = ${this.holder}) AS fences,
          (SELECT count(*)::int FROM replicas WHERE id <> ${this.holder} AND expires_at > now()) AS others`,
    );
    return { fences: new Map(Object.entries(row?.fences ?? {})), replicas: (row?.others ?? 0) + 1 };
  }

  /** Null when another replica holds it, or was quicker. */
  async claim(cluster: { readonly id: string; readonly name: string }): Promise<Lease | null> {
    const [row] = await this.database.prisma.$queryRaw<{ fence: number }[]>`
      UPDATE cluster_leases SET
        holder = ${this.holder}, fence = fence + 1, expires_at = now() + make_interval(secs => ${leaseSeconds}),
        health = CASE WHEN health ->> 'status' = 'live' THEN health || '{"status": "syncing"}' ELSE health END
      WHERE cluster_id = (
        SELECT cluster_id FROM cluster_leases
        WHERE cluster_id = ${cluster.id} AND (holder IS NULL OR holder = ${this.holder} OR expires_at < now())
        FOR UPDATE SKIP LOCKED
      ) AND EXISTS (SELECT FROM clusters WHERE id = ${cluster.id} AND removed_at IS NULL)
      RETURNING fence`;
    return row ? { clusterId: cluster.id, clusterName: cluster.name, fence: row.fence } : null;
  }

  async release({ clusterId, fence }: Pick<Lease, 'clusterId' | 'fence'>): Promise<void> {
    await this.database.prisma.$executeRaw`
      UPDATE cluster_leases SET holder = NULL, expires_at = now() WHERE cluster_id = ${clusterId} AND fence = ${fence}`;
  }

  /** After a kill, a restart on the same machine need not wait for the dead process's leases to run out. */
  async retireDeadReplicas(): Promise<void> {
    const replicas = await this.database.prisma.$queryRaw<{ id: string; expired: boolean }[]>`
      SELECT id, expires_at < now() - interval '1 hour' AS expired FROM replicas`;
    for (const { id, expired } of replicas) {
      if (expired || this.database.embedded || isDeadProcessHere(id)) await this.retire(id);
    }
  }

  async retire(holder = this.holder): Promise<void> {
    await this.database.prisma.$executeRaw`
      WITH gone AS (DELETE FROM replicas WHERE id = ${holder})
      UPDATE cluster_leases SET holder = NULL, expires_at = LEAST(expires_at, now()) WHERE holder = ${holder}`;
  }
}

function isDeadProcessHere(holder: string): boolean {
  const [host, pid] = holder.split('/');
  if (host !== hostname()) return false;
  // A restarted container gives its process the same id again.
  if (Number(pid) === process.pid) return true;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
