import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import {
  FollowingConnection,
  inlineConnection,
  type ClusterCredentials,
  type Connection,
} from '@taintdeck/kube';
import { Config, DomainError, LiveEvents, SecretBox } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { isSnapshot, type ClusterEntry } from './cluster-directory';
import { ConfiguredClusters, sourceOf, type ConfiguredCluster } from './configured-clusters';
import { nodeOutIn } from './node-out';

interface Rotating {
  readonly connection: FollowingConnection;
  readonly connectionVersion: number;
  sealed: string;
}

/** Seals and opens the credentials of clusters, and makes connections from them. */
@Injectable()
export class Connections {
  /** An API server has refused the credentials of a cluster from this `--discover`. */
  readonly refusals = new EventEmitter<{ refused: [sourceName: string | null] }>();
  /** The discovered clusters that have been connected to, by id. */
  private readonly rotating = new Map<string, Rotating>();

  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly secrets: SecretBox,
    private readonly events: LiveEvents,
    private readonly configured: ConfiguredClusters,
  ) {}

  /** A discovered cluster's stored credentials are used only while the operator names its namespace. */
  canReach(cluster: ClusterEntry): boolean {
    const { source, sourceName } = cluster;
    if (source === 'discovered') return this.config.flags.discover?.includes(sourceName ?? '') ?? false;
    return source === 'pasted' || this.inFiles(cluster) !== undefined;
  }

  /** Whether its context or Secret has gone, as far as this replica knows. */
  hasLeft(cluster: ClusterEntry): boolean {
    return this.inFiles(cluster)?.hasLeft ?? cluster.leftSource;
  }

  /** For the holder of its lease: replicas' files can differ for a while, and only the holder's count. */
  async storeWhetherLeft(cluster: ClusterEntry): Promise<void> {
    const leftSource = this.hasLeft(cluster);
    if (leftSource === cluster.leftSource) return;
    await this.database.prisma.cluster.update({ where: { id: cluster.id }, data: { leftSource } });
    await this.events.raise('clusters', cluster.name);
  }

  /** Changes when a file gives the cluster another address. For a stored address, `connectionVersion` does. */
  routeOf(cluster: ClusterEntry): unknown {
    return this.inFiles(cluster)?.connection;
  }

  async of(cluster: ClusterEntry): Promise<Connection> {
    const { id, name, source } = cluster;
    if (isSnapshot(cluster)) throw new DomainError('conflict', 'cluster_is_snapshot', { name });
    if (!this.canReach(cluster)) throw new DomainError('conflict', 'cluster_not_configured');
    if (this.hasLeft(cluster) && !(await nodeOutIn(this.database.prisma, id)))
      throw new DomainError('conflict', 'cluster_source_gone', { source });
    const configured = this.inFiles(cluster);
    if (configured) return configured.connection;
    const row = await this.database.prisma.cluster.findUnique({
      where: { id },
      select: { credentials: true, connectionVersion: true },
    });
    const credentials = this.open(row?.credentials ?? null, id);
    if (!row?.credentials || !credentials)
      throw new DomainError('conflict', 'cluster_credentials_unreadable');
    if (source === 'pasted') return this.to(credentials);

    const { credentials: sealed, connectionVersion } = row;
    const known = this.follow(id, sealed, connectionVersion);
    if (known) return known;
    const connection = new FollowingConnection(this.to(credentials), () => {
      this.refusals.emit('refused', cluster.sourceName);
      return Promise.resolve();
    });
    this.rotating.set(id, { connection, connectionVersion, sealed });
    return connection;
  }

  /** Gives the connections in use what discovery has stored since, on whichever replica. */
  async followRotations(): Promise<void> {
    const rows = await this.database.prisma.cluster.findMany({
      where: { id: { in: [...this.rotating.keys()] } },
      select: { id: true, credentials: true, connectionVersion: true },
    });
    for (const { id, credentials, connectionVersion } of rows) {
      if (credentials === null) this.rotating.delete(id);
      else this.follow(id, credentials, connectionVersion);
    }
  }

  /** For credentials that are not the operator's. */
  to(credentials: ClusterCredentials): Connection {
    return inlineConnection(credentials, this.config.cloudIdentityHosts);
  }

  seal(credentials: ClusterCredentials, clusterId: string): string {
    return this.secrets.seal(JSON.stringify(credentials), clusterId);
  }

  open(sealed: string | null, clusterId: string): ClusterCredentials | null {
    return JSON.parse(this.secrets.open(sealed ?? '', clusterId) ?? 'null') as ClusterCredentials | null;
  }

  private follow(id: string, sealed: string, connectionVersion: number): Connection | null {
    const known = this.rotating.get(id);
    if (known?.connectionVersion !== connectionVersion) return null;
    const credentials = sealed !== known.sealed && this.open(sealed, id);
    if (credentials) known.connection.follow(this.to(credentials));
    known.sealed = sealed;
    return known.connection;
  }

  private inFiles({ name, source }: ClusterEntry): Readonly<ConfiguredCluster> | undefined {
    const configured = this.configured.get(name);
    return configured && sourceOf(configured.offer) === source ? configured : undefined;
  }
}
