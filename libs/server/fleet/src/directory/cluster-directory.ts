import { Injectable } from '@nestjs/common';
import { unreadHealth, type WatchHealth } from '@taintdeck/kube';
import { Clock } from '@taintdeck/platform';
import {
  byName,
  reason,
  recordKinds,
  supportingKinds,
  type ClusterSettings,
  type Labels,
  type Reason,
  type RecordKind,
  type Subject,
} from '@taintdeck/scheduling';
import { Database, Prisma } from '@taintdeck/store';
import type { LabelOrigins } from './label-origins';
import { RecordingStatus } from './recording-status';

export type ClusterSource =
  'kubeconfig' | 'service-account' | 'discovered' | 'pasted' | 'snapshot' | 'sample';

/** Format 2 has the supporting kinds, and names what a snapshot's files did not show. */
export const recordFormat = 2;

/** Since when each kind that was once read has been unreadable. */
export type KindGaps = Readonly<Partial<Record<RecordKind, number>>>;

/** What a cluster's collector last said of it. */
export interface ClusterHealth extends WatchHealth {
  /** Of the stored records. Absent for format 1. */
  readonly format?: number;
  /** Kinds that are unreadable or have not been read yet. */
  readonly unknownKinds: readonly RecordKind[];
  readonly kindGaps?: KindGaps;
  /** Objects whose latest record the database refused. */
  readonly setAside: readonly Subject[];
  readonly version: string | null;
  readonly poolLabel: string | null;
  readonly nodeCount: number;
  readonly taintedNodeCount: number;
  readonly podCount: number;
}

/** A cluster without its credentials. */
export interface ClusterEntry {
  readonly id: string;
  readonly name: string;
  readonly labels: Labels;
  /** Null unless it was discovered. */
  readonly labelOrigins: LabelOrigins | null;
  readonly source: ClusterSource;
  /** The `--kubeconfig` or `--discover` that gives it. */
  readonly sourceName: string | null;
  readonly sourceSecret: string | null;
  /** Its context or Secret has gone. It is collected only while a plan has a node out. */
  readonly leftSource: boolean;
  readonly server: string | null;
  readonly fingerprint: string | null;
  readonly settings: ClusterSettings;
  readonly status: WatchHealth['status'] | 'not-recording' | 'snapshot';
  readonly error: Reason | null;
  readonly health: ClusterHealth;
  readonly replaced: boolean;
  readonly observedAt: Date | null;
  readonly nodeCursor: string | null;
  readonly baselineAt: Date | null;
  /** Set once retention has removed the past before it. */
  readonly keptSince: Date | null;
  readonly removedAt: Date | null;
  readonly workloadsKnown: boolean;
  readonly connectionVersion: number;
  readonly sequence: number;
  readonly revision: number;
  readonly nodeRevision: number;
  readonly refreshWanted: number;
  readonly refreshAnswered: number;
  readonly holder: string | null;
  readonly leaseEpoch: number;
  /** Null while a replica holds its lease. */
  readonly unclaimedSeconds: number | null;
}

type Row = Omit<ClusterEntry, 'status' | 'error' | 'health'> & { readonly health: ClusterHealth | null };

const unread: ClusterHealth = {
  ...unreadHealth,
  unknownKinds: recordKinds,
  setAside: [],
  version: null,
  poolLabel: null,
  nodeCount: 0,
  taintedNodeCount: 0,
  podCount: 0,
};

/** Any replica that could collect a free cluster has claimed it well within this time. */
const abandonedSeconds = 10;

export function isSnapshot({ source }: Pick<ClusterEntry, 'source'>): boolean {
  return source === 'snapshot' || source === 'sample';
}

/** A holder that has stored nothing for this long, while it calls the cluster live, cannot write. */
const unrecordedMs = 60_000;

/** Every cluster, for the server's own use. What an actor may see comes from `Fleet`. */
@Injectable()
export class ClusterDirectory {
  constructor(
    private readonly database: Database,
    private readonly recording: RecordingStatus,
    private readonly clock: Clock,
  ) {}

  active(): Promise<ClusterEntry[]> {
    return this.read(Prisma.sql`c.removed_at IS NULL`);
  }

  /** Also those that were removed, whose history stays. The sample fleet's is not worth showing. */
  everSeen(): Promise<ClusterEntry[]> {
    return this.read(Prisma.sql`c.removed_at IS NULL OR c.source <> 'sample'`);
  }

  async byId(id: string): Promise<ClusterEntry | null> {
    return (await this.read(Prisma.sql`c.id = ${id} AND c.removed_at IS NULL`))[0] ?? null;
  }

  async byName(name: string): Promise<ClusterEntry | null> {
    return (await this.read(Prisma.sql`c.active_name = ${name}`))[0] ?? null;
  }

  private async read(condition: Prisma.Sql): Promise<ClusterEntry[]> {
    const rows = await this.database.prisma.$queryRaw<Row[]>`
      SELECT c.id, c.name, c.labels, c.source, c.server, c.removed_at AS "removedAt", c.fingerprint,
        c.label_origins AS "labelOrigins", c.source_name AS "sourceName", c.source_secret AS "sourceSecret",
        c.left_source AS "leftSource",
        json_build_object('comparisonOperators', c.comparison_operators, 'poolLabel', c.pool_label, 'admission', c.admission) AS settings,
        c.foreign_fingerprint IS NOT NULL AS replaced, c.connection_version AS "connectionVersion",
        l.holder, l.fence AS "leaseEpoch", l.health, l.observed_at AS "observedAt", l.baseline_at AS "baselineAt",
        l.workloads_known AS "workloadsKnown", l.node_cursor AS "nodeCursor", l.sequence::float8, l.revision::float8,
        l.node_revision::float8 AS "nodeRevision", h.kept_since AS "keptSince",
        l.refresh_wanted AS "refreshWanted", l.refresh_answered AS "refreshAnswered",
        CASE WHEN l.holder IS NULL OR l.expires_at < now()
          THEN extract(epoch FROM now() - COALESCE(l.expires_at, c.created_at))::float8 END AS "unclaimedSeconds"
      FROM clusters c JOIN cluster_leases l ON l.cluster_id = c.id LEFT JOIN history_horizons h ON h.cluster_id = c.id
      WHERE ${condition} ORDER BY c.created_at`;
    return rows.sort(byName).map((stored) => {
      const here = this.recording.storedUntil.get(stored.id)?.at;
      const row = here && here > (stored.observedAt ?? 0) ? { ...stored, observedAt: here } : stored;
      return { ...row, ...this.statusOf(row), health: healthOf(row) };
    });
  }

  /** What a collector last said is only true while somebody is still collecting, and can store what it sees. */
  private statusOf(row: Row): Pick<ClusterEntry, 'status' | 'error'> {
    const { status, error } = row.health ?? unread;
    if (isSnapshot(row)) return { status: 'snapshot', error: null };
    const fault = this.recording.faultOf(row.name);
    if (fault) return { status: 'not-recording', error: fault.reason };
    if (row.leftSource && row.unclaimedSeconds !== null)
      return { status: 'unreachable', error: reason('cluster_source_gone', { source: row.source }) };
    if (row.unclaimedSeconds === null) {
      const leaving = row.leftSource ? reason('cluster_source_leaving', { source: row.source }) : null;
      const ageMs = this.clock.now().getTime() - (row.observedAt?.getTime() ?? Infinity);
      if (status !== 'live' || ageMs < unrecordedMs) return { status, error: error ?? leaving };
      return { status: 'not-recording', error: reason('not_recording', { cause: 'other' }) };
    }
    if (row.unclaimedSeconds < abandonedSeconds)
      return { status: status === 'live' ? 'syncing' : status, error };
    return { status: 'unreachable', error: reason('cluster_not_configured') };
  }
}

/** What format 1 never held is unknown, until the cluster is read or uploaded again. */
function healthOf(row: Row): ClusterHealth {
  const health = { ...unread, ...row.health };
  if (health.format !== undefined) return health;
  const lacksPods = isSnapshot(row) && health.podCount === 0;
  const unknown = new Set([...health.unknownKinds, ...supportingKinds, ...(lacksPods ? ['Pod'] : [])]);
  return { ...health, unknownKinds: recordKinds.filter((kind) => unknown.has(kind)) };
}
