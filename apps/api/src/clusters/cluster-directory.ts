import { Injectable } from '@nestjs/common';
import type { WatchHealth } from '@taintdeck/kube';
import {
  recordKinds,
  type ClusterSettings,
  type Labels,
  type Reason,
  type RecordKind,
} from '@taintdeck/scheduling';
import { Database, Prisma } from '@taintdeck/store';
import type { KindGaps } from '../collector/coverage';

export type ClusterSource = 'kubeconfig' | 'service-account' | 'pasted' | 'snapshot' | 'sample';

/** What a cluster's collector last said of it. */
export interface ClusterHealth extends WatchHealth {
  /** Kinds that are unreadable or have not been read yet. */
  readonly unknownKinds: readonly RecordKind[];
  readonly kindGaps?: KindGaps;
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
  readonly source: ClusterSource;
  readonly server: string | null;
  readonly settings: ClusterSettings;
  readonly status: WatchHealth['status'] | 'snapshot';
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
  /** Null while a replica holds its lease. */
  readonly unclaimedSeconds: number | null;
}

type Row = Omit<ClusterEntry, 'status' | 'error' | 'health'> & { readonly health: ClusterHealth | null };

const unread: ClusterHealth = {
  status: 'syncing',
  error: null,
  unreadable: [],
  polling: [],
  unknownKinds: recordKinds,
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

/** Every cluster, for the server's own use. What an actor may see comes from `Fleet`. */
@Injectable()
export class ClusterDirectory {
  constructor(private readonly database: Database) {}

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
      SELECT c.id, c.name, c.labels, c.source, c.server, c.removed_at AS "removedAt",
        json_build_object('comparisonOperators', c.comparison_operators, 'poolLabel', c.pool_label) AS settings,
        c.foreign_fingerprint IS NOT NULL AS replaced, c.connection_version AS "connectionVersion",
        l.health, l.observed_at AS "observedAt", l.baseline_at AS "baselineAt", l.workloads_known AS "workloadsKnown",
        l.node_cursor AS "nodeCursor", l.sequence::float8, l.revision::float8, l.node_revision::float8 AS "nodeRevision",
        h.kept_since AS "keptSince",
        l.refresh_wanted AS "refreshWanted", l.refresh_answered AS "refreshAnswered",
        CASE WHEN l.holder IS NULL OR l.expires_at < now()
          THEN extract(epoch FROM now() - COALESCE(l.expires_at, c.created_at))::float8 END AS "unclaimedSeconds"
      FROM clusters c JOIN cluster_leases l ON l.cluster_id = c.id LEFT JOIN history_horizons h ON h.cluster_id = c.id
      WHERE ${condition} ORDER BY c.name COLLATE "C", c.created_at`;
    return rows.map((row) => ({ ...row, ...statusOf(row), health: row.health ?? unread }));
  }
}

/** What a collector last said is only true while somebody is still collecting. */
function statusOf(row: Row): Pick<ClusterEntry, 'status' | 'error'> {
  const { status, error } = row.health ?? unread;
  if (isSnapshot(row)) return { status: 'snapshot', error: null };
  if (row.unclaimedSeconds === null) return { status, error };
  if (row.unclaimedSeconds < abandonedSeconds)
    return { status: status === 'live' ? 'syncing' : status, error };
  return { status: 'unreachable', error: { code: 'cluster_not_configured', params: {} } };
}
