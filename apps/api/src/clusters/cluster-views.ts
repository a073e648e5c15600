import { Injectable } from '@nestjs/common';
import type { cluster as clusterShape, Draft, listClusters, Page, ParamsOf } from '@taintdeck/contract';
import type { Actor } from '../access/actor';
import { pageOf } from '../transport/cursor';
import { reusable } from '../transport/reply-text';
import { Fleet, type VisibleCluster } from './fleet';

export type ClusterView = Draft<typeof clusterShape>;

@Injectable()
export class ClusterViews {
  private readonly kept = new WeakMap<VisibleCluster, ClusterView>();

  constructor(private readonly fleet: Fleet) {}

  async list(actor: Actor, params: ParamsOf<typeof listClusters>): Promise<Page<ClusterView>> {
    const page = pageOf(await this.fleet.clusters(actor, params), ({ name }) => [name], params);
    const items: ClusterView[] = [];
    for (const cluster of page.items) items.push(this.kept.get(cluster) ?? (await this.viewOf(cluster)));
    return { items, nextCursor: page.nextCursor };
  }

  async get(actor: Actor, name: string): Promise<ClusterView> {
    return this.viewOf(await this.fleet.cluster(actor, name));
  }

  private async viewOf(cluster: VisibleCluster): Promise<ClusterView> {
    const { name, labels, status, error, source, settings, replaced, health } = cluster;
    const view = {
      name,
      labels,
      status,
      error,
      source,
      settings,
      replaced,
      observedAt: cluster.observedAt?.toISOString() ?? null,
      recordedSince: (cluster.keptSince ?? cluster.baselineAt)?.toISOString() ?? null,
      server: cluster.seesConnection ? cluster.server : null,
      version: health.version,
      unreadable: health.unreadable,
      polling: health.polling,
      poolLabel: settings.poolLabel ?? health.poolLabel,
      nodeCount: health.nodeCount,
      taintedNodeCount: health.taintedNodeCount,
      podCount: await this.visiblePodCount(cluster),
    };
    if (cluster.sight.everything) this.kept.set(cluster, reusable(view));
    return view;
  }

  private async visiblePodCount(cluster: VisibleCluster): Promise<number> {
    if (cluster.sight.everything) return cluster.health.podCount;
    return cluster.health.nodeCount === 0 ? 0 : (await this.fleet.state(cluster)).podCount;
  }
}
