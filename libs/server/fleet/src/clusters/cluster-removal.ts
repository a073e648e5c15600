import { Injectable } from '@nestjs/common';
import { AccessLog } from '@taintdeck/access';
import { removeCluster } from '@taintdeck/contract';
import { actorAttribution, appendChanges, eraseHistory, lockChain } from '@taintdeck/history';
import { Clock, DomainError, Handles, LiveEvents, type Call } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { clusterChange } from '../collector/observer';
import { Connections } from '../directory/connections';
import { nodeOutIn } from '../directory/node-out';
import { Fleet } from '../reading/fleet';
import { madeUpPlans } from './made-up-plans';

/** Ends a cluster's record and forgets its credentials. Its history stays, unless it is a sample's. */
@Injectable()
export class ClusterRemoval {
  constructor(
    private readonly database: Database,
    private readonly fleet: Fleet,
    private readonly connections: Connections,
    private readonly accessLog: AccessLog,
    private readonly events: LiveEvents,
    private readonly clock: Clock,
  ) {}

  @Handles(removeCluster)
  async remove({
    actor,
    params: { name },
  }: Pick<Call<typeof removeCluster>, 'actor' | 'params'>): Promise<{ done: true }> {
    const cluster = await this.fleet.cluster(actor, name);
    const { id, status, source, sourceSecret, leftSource } = cluster;
    // It would be back within seconds, without its settings and an admin's labels.
    if (source === 'discovered' && !leftSource && this.connections.canReach(cluster))
      throw new DomainError('conflict', 'cluster_still_discovered', { name, secret: sourceSecret ?? '' });
    await this.database.prisma.$transaction(async (transaction) => {
      // Writers of records lock the chain and then the cluster's row. The other order would deadlock with them.
      const head = await lockChain(transaction, id);
      const now = this.clock.now();
      await transaction.cluster.update({
        where: { id },
        data: { activeName: null, credentials: null, removedAt: now },
      });
      await transaction.clusterLease.update({
        where: { clusterId: id },
        data: { holder: null, leaseEpoch: { increment: 1 }, podsByNamespace: [] },
      });
      // A collector that has gone leaves "live" behind, and the time since would pass for watched.
      if (status !== 'live' && status !== 'snapshot')
        await transaction.$executeRaw`
          UPDATE cluster_leases SET health = jsonb_set(health, '{status}', '"unreachable"') WHERE cluster_id = ${id}`;
      // With the lease taken away, no further node can go out. Without credentials, none could be given back.
      const out = await nodeOutIn(transaction, id);
      if (out)
        throw new DomainError('conflict', 'cluster_has_node_out', {
          name,
          node: out.name,
          planId: out.planId,
        });
      await transaction.stateShard.deleteMany({ where: { clusterId: id } });
      await transaction.writeIntent.deleteMany({ where: { clusterId: id } });
      await transaction.$executeRaw`
        UPDATE object_versions SET valid_to = GREATEST(valid_from, ${now}) WHERE cluster_id = ${id} AND valid_to IS NULL`;
      if (source === 'sample') {
        await transaction.plan.deleteMany({
          where: { ...madeUpPlans, clusterPlans: { some: { clusterId: id } } },
        });
        await eraseHistory(transaction, id, head, now);
      } else
        await appendChanges(transaction, id, head, [
          clusterChange('cluster-removed', name, { ...actorAttribution(actor), at: now.toISOString() }),
        ]);
      await this.accessLog.record(
        actor,
        { action: 'cluster.removed', target: name, cluster: name },
        transaction,
      );
    });
    await this.events.raise('clusters', name);
    await this.events.raise('changes', name);
    if (source === 'sample') await this.events.raise('plans', name);
    return { done: true };
  }
}
