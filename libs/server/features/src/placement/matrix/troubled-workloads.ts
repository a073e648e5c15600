import { Injectable } from '@nestjs/common';
import type { VisibleCluster } from '@taintdeck/fleet';
import type { ClusterState } from '@taintdeck/scheduling';
import { LRUCache } from 'lru-cache';
import type { PodCensus } from '../common/pod-census';

const podsWorthCaching = 20_000;

/** Finding the pods in trouble visits every pod, so a large cluster's answer serves for a few seconds. */
@Injectable()
export class TroubledWorkloads {
  private readonly recent = new LRUCache<string, ReadonlySet<string>>({ max: 200, ttl: 5000 });

  /** Their UIDs. */
  in(cluster: VisibleCluster, state: ClusterState, census: PodCensus): ReadonlySet<string> {
    const key = JSON.stringify([cluster.id, cluster.scope.patternLists]);
    const uids =
      this.recent.get(key) ??
      new Set(state.workloads.filter((workload) => census.hasPodInTrouble(workload)).map(({ uid }) => uid));
    if (cluster.health.podCount > podsWorthCaching && !this.recent.has(key)) this.recent.set(key, uids);
    return uids;
  }
}
