import { Injectable } from '@nestjs/common';
import { unreadHealth, type WatchHealth } from '@taintdeck/kube';
import {
  recordKinds,
  supportingKinds,
  type ClusterSettings,
  type Labels,
  type Reason,
  type RecordKind,
} from '@taintdeck/scheduling';
import { Database, Prisma } from '@taintdeck/store';

export type ClusterSource = 'kubeconfig' | 'service-account' | 'pasted' | 'snapshot' | 'sample';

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
  ...unreadHealth,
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

const tables = Prisma.sql`
  clusters c JOIN cluster_leases l ON l.cluster_id = c.id LEFT JOIN history_horizons h ON h.cluster_id = c.id`;
const unclaimed = Prisma.sql`
  CASE WHEN l.holder IS NULL OR l.expires_at < now()
    THEN extract(epoch FROM now() - COALESCE(l.expires_at, c.created_at))::float8 END`;
/** The id, then what differs whenever the entry does: `xmin` is the transaction that last wrote a row. */
const stamp = Prisma.sql`concat_ws(' ', c.id, c.xmin, l.xmin, h.xmin, floor(${unclaimed}))`;

/** Every cluster, for the server's own use. What an actor may see comes from `Fleet`. */
@Injectable()
export class ClusterDirectory {
  private last: { stamps: string; entries: ReadonlyMap<string, ClusterEntry> } = {
    stamps: '',
    entries: new Map(),
  };

  constructor(private readonly database: Database) {}

  async active(): Promise<ClusterEntry[]> {
    return (await this.everSeen()).filter(({ removedAt }) => removedAt === null);
  }

  /**
   * Also those that were removed, whose history stays. The sample fleet's is not worth showing.
   * Never out of date, although only the entries that have changed since the last call are fetched.
   */
  async everSeen(): Promise<ClusterEntry[]> {
    const [{ stamps } = { stamps: '' }] = await this.database.prepared<{ stamps: string }>(
      'cluster stamps',
      Prisma.sql`
        SELECT COALESCE(string_agg(${stamp}, ',' ORDER BY c.name COLLATE "C", c.created_at), '') AS stamps
        FROM ${tables} WHERE c.removed_at IS NULL OR c.source <> 'sample'`,
    );
    const { last } = this;
    if (stamps === last.stamps) return [...last.entries.values()];
    const wanted = stamps === '' ? [] : stamps.split(',');
    const ids = wanted.filter((each) => !last.entries.has(each)).map(idIn);
    const fetched = new Map(
      (await this.read('by ids', Prisma.sql`c.id = ANY(${ids}::text[])`)).map((entry) => [entry.id, entry]),
    );
    const entries = new Map<string, ClusterEntry>();
    for (const each of wanted) {
      const entry = last.entries.get(each) ?? fetched.get(idIn(each));
      if (entry) entries.set(each, entry);
    }
    this.last = { stamps, entries };
    return [...entries.values()];
  }

  async byId(id: string): Promise<ClusterEntry | null> {
    return (await this.read('by id', Prisma.sql`c.id = ${id} AND c.removed_at IS NULL`))[0] ?? null;
  }

  async byName(name: string): Promise<ClusterEntry | null> {
    return (await this.read('by name', Prisma.sql`c.active_name = ${name}`))[0] ?? null;
  }

  private async read(which: string, condition: Prisma.Sql): Promise<ClusterEntry[]> {
    const query = Prisma.sql`
      SELECT c.id, c.name, c.labels, c.source, c.server, c.removed_at AS "removedAt",
        json_build_object('comparisonOperators', c.comparison_operators, 'poolLabel', c.pool_label, 'admission', c.admission) AS settings,
        c.foreign_fingerprint IS NOT NULL AS replaced, c.connection_version AS "connectionVersion",
        l.health, l.observed_at AS "observedAt", l.baseline_at AS "baselineAt", l.workloads_known AS "workloadsKnown",
        l.node_cursor AS "nodeCursor", l.sequence::float8, l.revision::float8, l.node_revision::float8 AS "nodeRevision",
        h.kept_since AS "keptSince",
        l.refresh_wanted AS "refreshWanted", l.refresh_answered AS "refreshAnswered", ${unclaimed} AS "unclaimedSeconds"
      FROM ${tables} WHERE ${condition}`;
    const rows = await this.database.prepared<Row>(`clusters ${which}`, query);
    return rows.map((row) => {
      const { status, error } = statusOf(row);
      return { status, error, ...row, health: healthOf(row) };
    });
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

function idIn(rowStamp: string): string {
  return rowStamp.slice(0, rowStamp.indexOf(' '));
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
