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
import { Database } from '@taintdeck/store';
import { admissionChoices } from './admission';
import { readIdentities, type ClusterIdentity } from './cluster-identities';
import { Fleet, type VisibleCluster } from '../reading/fleet';
import { unknownsOf } from './unknown-answers';
import { VisiblePodCounts } from '../reading/visible-pod-counts';

export type ClusterView = Draft<typeof clusterShape>;

@Injectable()
export class ClusterViews {
  constructor(
    private readonly database: Database,
    private readonly fleet: Fleet,
    private readonly podCounts: VisiblePodCounts,
  ) {}

  @Handles(listClusters)
  async list({ actor, params }: Call<typeof listClusters>): Promise<Page<ClusterView>> {
    const page = pageOf(await this.fleet.clusters(actor, params), ({ name }) => [name], params);
    return { items: page.items.map(await this.viewerOf(page.items)), nextCursor: page.nextCursor };
  }

  @Handles(getCluster)
  one({ actor, params }: Call<typeof getCluster>): Promise<Reply<typeof getCluster>> {
    return this.get(actor, params.name);
  }

  async get(actor: Actor, name: string): Promise<ClusterView> {
    const cluster = await this.fleet.cluster(actor, name);
    return (await this.viewerOf([cluster]))(cluster);
  }

  private async viewerOf(
    clusters: readonly VisibleCluster[],
  ): Promise<(cluster: VisibleCluster) => ClusterView> {
    const podCounts = await this.podCounts.of(clusters);
    const identities = await readIdentities(this.database.prisma);
    return (cluster) => this.viewOf(cluster, podCounts, identities.get(cluster.id));
  }

  private viewOf(
    cluster: VisibleCluster,
    podCounts: ReadonlyMap<string, number>,
    identity?: ClusterIdentity,
  ): ClusterView {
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
      fingerprint: identity?.fingerprint ?? null,
      sameAs: cluster.seesConnection ? (identity?.sameAs ?? []) : [],
      awaitsLabels: identity?.awaitsLabels ?? false,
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
