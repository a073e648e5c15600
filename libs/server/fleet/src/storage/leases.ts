import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { DomainError, Loop } from '@taintdeck/platform';
import { Database, Prisma } from '@taintdeck/store';
import { RecordingStatus } from '../directory/recording-status';

/** A replica that stops renewing loses its clusters this much later. All lease times are the database's. */
export const leaseSeconds = 6;
/** After a crash, a quiet cluster's gap is taken to begin up to this much too early. */
const embeddedHeartbeatMs = 60_000;

/** The right to write about one cluster. A write with an older epoch than the row's is refused. */
export interface Lease {
  readonly clusterId: string;
  readonly clusterName: string;
  readonly leaseEpoch: number;
}

export function leaseLost(clusterName: string): DomainError {
  return new DomainError('conflict', 'cluster_lease_lost', { name: clusterName });
}

/**
 * Leases are renewed over a connection of their own, so that no load of requests can make one lapse.
 * The embedded database has one connection, but also one replica: there a lease has no end.
 */
@Injectable()
export class Leases implements OnModuleInit, OnApplicationShutdown {
  readonly holder = `${hostname()}/${process.pid}/${randomBytes(4).toString('hex')}`;
  /** How many replicas lived at the last renewal. */
  replicas = 1;
  private readonly loop: Loop;
  private readonly expiry: Prisma.Sql;

  constructor(
    private readonly database: Database,
    private readonly recording: RecordingStatus,
  ) {
    this.loop = new Loop('Renewing leases', database.embedded ? embeddedHeartbeatMs : 1000, () =>
      this.renew(),
    );
    this.expiry = database.embedded
      ? Prisma.sql`NULL::timestamptz`
      : Prisma.sql`now() + make_interval(secs => ${leaseSeconds})`;
  }

  async onModuleInit(): Promise<void> {
    await this.retireDeadReplicas();
    await this.renew();
    this.loop.start();
  }

  async onApplicationShutdown(): Promise<void> {
    await this.loop.stop();
    await this.retire(this.holder).catch(() => undefined);
  }

  /** Null when another replica holds it, or was quicker. */
  async claim(cluster: { readonly id: string; readonly name: string }): Promise<Lease | null> {
    const [row] = await this.database.forLeases.$queryRaw<{ leaseEpoch: number }[]>`
      UPDATE cluster_leases SET holder = ${this.holder}, fence = fence + 1, expires_at = ${this.expiry},
        health = CASE WHEN health ->> 'status' = 'live' THEN health || '{"status": "syncing"}' ELSE health END
      WHERE cluster_id = (
        SELECT cluster_id FROM cluster_leases
        WHERE cluster_id = ${cluster.id} AND (holder IS NULL OR holder = ${this.holder} OR expires_at < now())
        FOR UPDATE SKIP LOCKED
      ) AND EXISTS (SELECT FROM clusters WHERE id = ${cluster.id} AND removed_at IS NULL)
      RETURNING fence AS "leaseEpoch"`;
    return row ? { clusterId: cluster.id, clusterName: cluster.name, ...row } : null;
  }

  /** Not over the leases' connection, because it may wait for the row. */
  async release({ clusterId, leaseEpoch }: Lease): Promise<void> {
    await this.database.prisma.$executeRaw`
      UPDATE cluster_leases SET holder = NULL, expires_at = now() WHERE cluster_id = ${clusterId} AND fence = ${leaseEpoch}`;
  }

  /** Extends this replica's life and its leases, and stores when each cluster was last heard from. */
  private async renew(): Promise<void> {
    const contacts = [...this.recording.storedUntil].map(([id, contact]) => ({ id, ...contact }));
    try {
      const [{ others }] = await this.database.forLeases.$queryRaw<[{ others: number }]>`
        WITH alive AS (
          INSERT INTO replicas (id, expires_at) VALUES (${this.holder}, now() + make_interval(secs => ${leaseSeconds}))
          ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at
        ), renewed AS (
          -- A row that is locked is being written to, which renews it as well.
          UPDATE cluster_leases l SET expires_at = ${this.expiry}, observed_at = GREATEST(l.observed_at, contact.at)
          FROM (SELECT cluster_id, fence FROM cluster_leases WHERE holder = ${this.holder} FOR UPDATE SKIP LOCKED) held
            LEFT JOIN json_to_recordset(${JSON.stringify(contacts)}::json) AS contact (id text, "leaseEpoch" int, at timestamptz)
              ON contact.id = held.cluster_id AND contact."leaseEpoch" = held.fence
          WHERE l.cluster_id = held.cluster_id
        )
        SELECT count(*)::int AS others FROM replicas WHERE id <> ${this.holder} AND expires_at > now()`;
      this.replicas = others + 1;
      this.recording.succeeded();
    } catch (error) {
      this.recording.failed(error);
      throw error;
    }
  }

  /**
   * After a kill, a restart on the same machine need not wait for the dead process's leases to run out.
   * A lease without an end was left on the embedded database, and can have come here in a backup.
   */
  private async retireDeadReplicas(): Promise<void> {
    const replicas = await this.database.prisma.$queryRaw<{ id: string; gone: boolean }[]>`
      SELECT id, expires_at < now() - interval '1 hour' AS gone FROM replicas
      UNION SELECT holder, true FROM cluster_leases WHERE holder IS NOT NULL AND expires_at IS NULL`;
    for (const { id, gone } of replicas) {
      if (gone || this.database.embedded || isDeadProcessHere(id)) await this.retire(id);
    }
  }

  private async retire(holder: string): Promise<void> {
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
