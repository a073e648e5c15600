import { Injectable } from '@nestjs/common';
import {
  getCluster,
  listClusters,
  type cluster as clusterShape,
  type Draft,
  type Page,
} from '@taintdeck/contract';
import { Handles, pageOf, versionOf, type Actor, type Call, type Reply } from '@taintdeck/platform';
import type { ClusterSettings, Labels } from '@taintdeck/scheduling';
import { admissionChoices } from './admission';
import { Fleet, type VisibleCluster } from '../reading/fleet';
import { unknownsOf } from './unknown-answers';
import { VisiblePodCounts } from '../reading/visible-pod-counts';

export type ClusterView = Draft<typeof clusterShape>;

@Injectable()
export class ClusterViews {
  constructor(
    private readonly fleet: Fleet,
    private readonly podCounts: VisiblePodCounts,
  ) {}

  @Handles(listClusters)
  async list({ actor, params }: Call<typeof listClusters>): Promise<Page<ClusterView>> {
    const page = pageOf(await this.fleet.clusters(actor, params), ({ name }) => [name], params);
    const podCounts = await this.podCounts.of(page.items);
    const items = page.items.map((cluster) => this.viewOf(cluster, podCounts));
    return { items, nextCursor: page.nextCursor };
  }

  @Handles(getCluster)
  one({ actor, params }: Call<typeof getCluster>): Promise<Reply<typeof getCluster>> {
    return this.get(actor, params.name);
  }

  async get(actor: Actor, name: string): Promise<ClusterView> {
    const cluster = await this.fleet.cluster(actor, name);
    return this.viewOf(cluster, await this.podCounts.of([cluster]));
  }

  private viewOf(cluster: VisibleCluster, podCounts: ReadonlyMap<string, number>): ClusterView {
    const { name, labels, status, error, source, settings, replaced, health } = cluster;
    const editable = editableOf(labels, settings);
    return {
      name,
      ...editable,
      resourceVersion: versionOf(editable),
      status,
      error,
      source,
      replaced,
      observedAt: cluster.observedAt?.toISOString() ?? null,
      recordedSince: (cluster.keptSince ?? cluster.baselineAt)?.toISOString() ?? null,
      server: cluster.seesConnection ? cluster.server : null,
      version: health.version,
      unreadable: health.unreadable,
      ...unknownsOf(cluster),
      setAside: health.setAside,
      polling: health.polling,
      slow: status === 'live' && health.slow,
      poolLabel: settings.poolLabel ?? health.poolLabel,
      nodeCount: health.nodeCount,
      taintedNodeCount: health.taintedNodeCount,
      podCount: podCounts.get(cluster.id) ?? health.podCount,
    };
  }
}

export function editableOf(
  labels: Labels,
  { comparisonOperators, poolLabel, admission }: ClusterSettings,
): Pick<ClusterView, 'labels' | 'settings'> {
  return { labels, settings: { comparisonOperators, poolLabel, admission: admissionChoices(admission) } };
}
