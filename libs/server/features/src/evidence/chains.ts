import { Injectable } from '@nestjs/common';
import { exportChainHeads, verifyHistory } from '@taintdeck/contract';
import { Fleet, type ClusterFilter, type VisibleCluster } from '@taintdeck/fleet';
import { verifyChain, type ChainCheck } from '@taintdeck/history';
import { Clock, Handles, type Actor, type Call, type Reply } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';

const absent: ChainCheck = {
  records: 0,
  prunedThrough: 0,
  keptSince: null,
  headsMatched: 0,
  headsPruned: 0,
  fault: { code: 'chain_absent', params: { sequence: 1 } },
};

/** A chain is checked whole, also for an auditor of some namespaces: the verdict holds nothing of any record's content. */
@Injectable()
export class Chains {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly fleet: Fleet,
  ) {}

  @Handles(exportChainHeads)
  async heads({
    actor,
    params: filter,
  }: Call<typeof exportChainHeads>): Promise<Reply<typeof exportChainHeads>> {
    const clusters = await this.clusters(actor, filter);
    const leases = await this.database.prisma.clusterLease.findMany({
      where: { clusterId: { in: clusters.map(({ id }) => id) }, sequence: { gt: 0 } },
      select: { clusterId: true, sequence: true, headHash: true, cluster: { select: { name: true } } },
      orderBy: [{ cluster: { name: 'asc' } }, { clusterId: 'asc' }],
    });
    return {
      exportedAt: this.clock.now().toISOString(),
      heads: leases.map(({ cluster, clusterId, sequence, headHash }) => ({
        cluster: cluster.name,
        clusterId,
        sequence: Number(sequence),
        hash: headHash,
      })),
    };
  }

  @Handles(verifyHistory)
  async verify({
    actor,
    params: filter,
    body: { heads },
    signal,
  }: Call<typeof verifyHistory>): Promise<Reply<typeof verifyHistory>> {
    const present = new Map((await this.clusters(actor, filter)).map(({ id, name }) => [id, name]));
    const asked = [filter.cluster ?? [], filter.clusters ?? []].flat();
    const expected = heads
      .filter(
        ({ cluster, clusterId }) =>
          !present.has(clusterId) && (asked.length === 0 || asked.includes(cluster)),
      )
      .map(({ clusterId, cluster }) => [clusterId, cluster] as const);
    const chains = [];
    for (const [clusterId, cluster] of new Map([...present, ...expected])) {
      const own = heads.filter((head) => head.clusterId === clusterId);
      const check = present.has(clusterId)
        ? await verifyChain(this.database.prisma, clusterId, own, signal)
        : absent;
      chains.push({ ...check, cluster, clusterId, faultAt: check.fault?.params.sequence ?? null });
    }
    return { intact: chains.every(({ fault }) => fault === null), chains };
  }

  /** Nothing vouches for the sample fleet's week: it never happened, and it goes with the sample. */
  private async clusters(actor: Actor, filter: ClusterFilter): Promise<VisibleCluster[]> {
    return (await this.fleet.everSeen(actor, filter, 'audit')).filter(({ source }) => source !== 'sample');
  }
}
