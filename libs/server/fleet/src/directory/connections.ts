import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { inlineConnection, type Connection, type InlineCredentials } from '@taintdeck/kube';
import { Config, ConfigError, DomainError, SecretBox } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { isSnapshot, type ClusterEntry } from './cluster-directory';
import { readConfiguredClusters, type ConfiguredCluster } from './configured-clusters';

/** The only place where credentials are at hand. */
@Injectable()
export class Connections implements OnModuleInit {
  private configured = new Map<string, ConfiguredCluster>();

  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly secrets: SecretBox,
  ) {}

  async onModuleInit(): Promise<void> {
    this.configured = await readConfiguredClusters(this.config.flags);
    for (const cluster of this.configured.values()) await this.register(cluster);
  }

  canReach({ name, source }: ClusterEntry): boolean {
    return source === 'pasted' || this.configured.get(name)?.source === source;
  }

  async of(cluster: ClusterEntry): Promise<Connection> {
    if (isSnapshot(cluster)) throw new DomainError('conflict', 'cluster_is_snapshot', { name: cluster.name });
    if (cluster.source !== 'pasted') {
      const configured = this.configured.get(cluster.name);
      if (!configured) throw new DomainError('conflict', 'cluster_not_configured');
      return configured.connection;
    }
    const row = await this.database.prisma.cluster.findUnique({
      where: { id: cluster.id },
      select: { credentials: true },
    });
    const json = this.secrets.open(row?.credentials ?? '', cluster.id);
    if (json === null) throw new DomainError('conflict', 'cluster_credentials_unreadable');
    return inlineConnection(JSON.parse(json) as InlineCredentials);
  }

  seal(credentials: InlineCredentials, clusterId: string): string {
    return this.secrets.seal(JSON.stringify(credentials), clusterId);
  }

  /** One statement, because replicas that start together all do this. */
  private async register({ name, source, origin, connection }: ConfiguredCluster): Promise<void> {
    const rows = await this.database.prisma.$queryRaw<unknown[]>`
      WITH registered AS (
        INSERT INTO clusters (id, name, active_name, source, server)
        VALUES (${randomUUID()}, ${name}, ${name}, ${source}, ${connection.server})
        ON CONFLICT (active_name) DO UPDATE SET source = excluded.source, server = excluded.server
          WHERE clusters.source IN ('kubeconfig', 'service-account')
        RETURNING id
      ), leased AS (
        INSERT INTO cluster_leases (cluster_id) SELECT id FROM registered ON CONFLICT DO NOTHING
      )
      SELECT id FROM registered`;
    if (rows.length > 0) return;
    throw new ConfigError(
      `${origin} has a cluster named ${name}, and so has one that was added in the dashboard. ` +
        'Remove that one, or give this one another name with --kubeconfig NAME=FILE.',
    );
  }
}
