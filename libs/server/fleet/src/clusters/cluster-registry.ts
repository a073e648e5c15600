import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { AccessLog } from '@taintdeck/access';
import { addCluster, updateCluster } from '@taintdeck/contract';
import type { ClusterCredentials } from '@taintdeck/kube';
import { Config, DomainError, Handles, LiveEvents, type Actor, type Call } from '@taintdeck/platform';
import type { Labels } from '@taintdeck/scheduling';
import { Database, isUniqueViolation, type Transaction } from '@taintdeck/store';
import { ClusterArrivals } from '../directory/cluster-arrivals';
import type { ClusterEntry, ClusterSource } from '../directory/cluster-directory';
import { refuseDuplicate } from './cluster-identities';
import { checkLabels, ClusterSettings, isOnNoNode } from './cluster-settings';
import { ClusterViews, type ClusterView } from './cluster-views';
import { readCredentials, verify, type GivenCredentials } from './given-credentials';
import { Connections } from '../directory/connections';
import { Fleet } from '../reading/fleet';

interface Verified {
  readonly credentials: ClusterCredentials;
  /** Null when the cluster did not show it. */
  readonly fingerprint: string | null;
}

/** Adds and changes clusters. Its operations are for admins, whose role has no scopes. */
@Injectable()
export class ClusterRegistry {
  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly connections: Connections,
    private readonly fleet: Fleet,
    private readonly views: ClusterViews,
    private readonly accessLog: AccessLog,
    private readonly events: LiveEvents,
    private readonly settings: ClusterSettings,
    private readonly arrivals: ClusterArrivals,
  ) {}

  @Handles(addCluster)
  async add({ actor, body: { name, labels, ...given } }: Call<typeof addCluster>): Promise<ClusterView> {
    await this.create(actor, { name, source: 'pasted', labels, ...(await this.verified(given)) });
    return this.views.get(actor, name);
  }

  async create(
    actor: Actor,
    cluster: { name: string; source: ClusterSource; labels?: Labels } & Partial<Verified>,
  ): Promise<void> {
    const { name, source, labels = {}, credentials, fingerprint } = cluster;
    checkLabels(labels);
    const id = randomUUID();
    const secret = credentials && {
      server: credentials.server,
      credentials: this.connections.seal(credentials, id),
    };
    await this.database.prisma
      .$transaction(async (transaction) => {
        await transaction.cluster.create({
          data: { id, name, activeName: name, source, labels, fingerprint, ...secret, lease: { create: {} } },
        });
        if (fingerprint) await refuseDuplicate(transaction, id, fingerprint);
        const details = {
          source,
          labels,
          server: credentials?.server,
          cloudIdentity: credentials?.cloudIdentity,
        };
        await this.accessLog.record(
          actor,
          { action: 'cluster.added', target: name, cluster: name, details },
          transaction,
        );
        await this.arrivals.announce(transaction, { id, name });
      })
      .catch((error: unknown) => {
        throw isUniqueViolation(error) ? new DomainError('conflict', 'cluster_exists', { name }) : error;
      });
    await this.events.raise('clusters', name);
  }

  @Handles(updateCluster)
  async update({
    actor,
    params: { name, resourceVersion },
    body: input,
  }: Call<typeof updateCluster>): Promise<ClusterView> {
    const { kubeconfig, context, cloudIdentity, confirmReplacement, ...settings } = input;
    const cluster = await this.fleet.cluster(actor, name);
    const credentialsReplaced = (kubeconfig ?? cloudIdentity) !== undefined;
    if (credentialsReplaced && cluster.source !== 'pasted')
      throw new DomainError('conflict', 'cluster_not_pasted', { name });
    const verified = credentialsReplaced ? await this.verified({ kubeconfig, context, cloudIdentity }) : null;
    await this.database.prisma.$transaction(async (transaction) => {
      const details = {
        confirmReplacement,
        credentialsReplaced,
        cloudIdentity: verified?.credentials.cloudIdentity,
      };
      await this.settings.write(transaction, actor, cluster, settings, { resourceVersion, details });
      const { poolLabel: label } = settings;
      if (label && label !== cluster.settings.poolLabel && (await isOnNoNode(transaction, cluster.id, label)))
        throw new DomainError('invalid', 'pool_label_on_no_node', { name, label });
      if (verified) await this.replace(transaction, cluster, verified);
      if (confirmReplacement) {
        await transaction.$executeRaw`
          UPDATE clusters SET fingerprint = foreign_fingerprint, foreign_fingerprint = NULL,
            connection_version = connection_version + 1
          WHERE id = ${cluster.id} AND foreign_fingerprint IS NOT NULL`;
      }
    });
    this.events.poke();
    return this.views.get(actor, name);
  }

  private async verified(given: GivenCredentials): Promise<Verified> {
    const { cloudIdentityHosts } = this.config;
    const credentials = readCredentials(given, cloudIdentityHosts);
    return { credentials, fingerprint: await verify(credentials, cloudIdentityHosts) };
  }

  private async replace(
    transaction: Transaction,
    { id }: ClusterEntry,
    { credentials, fingerprint }: Verified,
  ): Promise<void> {
    const { fingerprint: known } = await transaction.cluster.update({
      where: { id },
      data: {
        server: credentials.server,
        credentials: this.connections.seal(credentials, id),
        connectionVersion: { increment: 1 },
      },
    });
    // A cluster that is here twice already can still be given new credentials.
    if (fingerprint && fingerprint !== known) await refuseDuplicate(transaction, id, fingerprint);
  }
}
