import { Injectable } from '@nestjs/common';
import { Database } from '@taintdeck/store';
import { Collectors } from '../collector/collectors';
import type { PodsByNamespace } from '../storage/journal';
import { Fleet, type VisibleCluster } from './fleet';

/** Counts the pods that someone may see, without loading the clusters that other replicas collect. */
@Injectable()
export class VisiblePodCounts {
  constructor(
    private readonly database: Database,
    private readonly collectors: Collectors,
    private readonly fleet: Fleet,
  ) {}

  /** By the cluster's id. One that is seen whole is left out: its health has the count. */
  async of(clusters: readonly VisibleCluster[]): Promise<Map<string, number>> {
    const partly = clusters.filter(({ scope }) => !scope.everything);
    const atHand = new Map(partly.map(({ id }) => [id, this.collectors.of(id)?.podsByNamespace()]));
    const stored = await this.stored([...atHand.keys()].filter((id) => !atHand.get(id)));
    const counts = new Map<string, number>();
    for (const cluster of partly) {
      const { id, scope, health } = cluster;
      const namespaces = atHand.get(id) ?? stored.get(id);
      const seen = namespaces?.reduce((sum, [name, count]) => sum + (scope.sees(name) ? count : 0), 0);
      counts.set(id, seen ?? (health.nodeCount === 0 ? 0 : (await this.fleet.state(cluster)).podCount));
    }
    return counts;
  }

  private async stored(ids: readonly string[]): Promise<Map<string, PodsByNamespace | null>> {
    if (ids.length === 0) return new Map();
    const rows = await this.database.prisma.clusterLease.findMany({
      where: { clusterId: { in: [...ids] } },
      select: { clusterId: true, podsByNamespace: true },
    });
    return new Map(rows.map((row) => [row.clusterId, row.podsByNamespace as PodsByNamespace | null]));
  }
}
