import { Injectable } from '@nestjs/common';
import { searchFleet } from '@taintdeck/contract';
import { Fleet, orMissing, type UnreadCluster } from '@taintdeck/fleet';
import { Handles, inSlices, type Call, type Reply } from '@taintdeck/platform';
import { compareText, reason, type ClusterState, type PodRecord } from '@taintdeck/scheduling';
import { kept } from '@taintdeck/scheduling/kept';
import { keyUsageOf } from '../placement/taint/key-usage';
import { BestHits } from './best-hits';

/** What one search may load. Each is a little under the cache that holds it, so typing on does not empty that. */
const mostNodes = 90_000;
const mostPods = 200_000;
/** Past this, a pod is found only by a query that starts with its workload's name, as whole pod names do. */
const mostPodsCompared = 20_000;

/** One text rules out a whole workload. To compare 20,000 pods one by one takes 20 ms at every keystroke. */
const namesByPods = new WeakMap<readonly PodRecord[], string>();

function namesOf(pods: readonly PodRecord[]): string {
  return kept(namesByPods, pods, () => pods.map(({ name }) => name.toLowerCase()).join());
}

@Injectable()
export class FleetSearch {
  constructor(private readonly fleet: Fleet) {}

  @Handles(searchFleet)
  async find({ actor, params }: Call<typeof searchFleet>): Promise<Reply<typeof searchFleet>> {
    const { at, limit } = params;
    const query = params.q.toLowerCase();
    const podName = query.slice(query.indexOf('/') + 1);
    const best = (type: string): BestHits => new BestHits(type, query, limit);
    const hits = {
      clusters: best('cluster'),
      workloads: best('workload'),
      nodes: best('node'),
      keys: best('taint-key'),
      pods: best('pod'),
    };
    const keys = new Set<string>();
    const missing: UnreadCluster[] = [];
    const spent = { nodes: 0, pods: 0, podsCompared: 0 };
    function* offerWorkloads(cluster: string, state: ClusterState): Generator<void, void> {
      for (const workload of state.workloads) {
        hits.workloads.offer(cluster, workload);
        if (workload.kind === 'Pod') continue;
        if (spent.podsCompared > mostPodsCompared && !podName.startsWith(workload.name)) continue;
        const pods = state.podsOf(workload);
        spent.podsCompared += pods.length;
        if (namesOf(pods).includes(podName)) for (const pod of pods) hits.pods.offer(cluster, pod);
        yield;
      }
    }
    for (const cluster of await this.fleet.clusters(actor, params)) {
      const { name, health } = cluster;
      const skipped = { cluster: name, reason: reason('search_cluster_skipped', { cluster: name }) };
      hits.clusters.offer(name, { name });
      if (spent.nodes > mostNodes) {
        missing.push(skipped);
        continue;
      }
      const nodes = await orMissing(cluster, this.fleet.nodes(cluster, at), missing);
      if (!nodes) continue;
      spent.nodes += nodes.length;
      for (const node of nodes) hits.nodes.offer(name, node);
      for (const key of keyUsageOf(nodes).keys()) keys.add(key);

      if (spent.pods > 0 && spent.pods + health.podCount > mostPods) {
        missing.push(skipped);
        continue;
      }
      spent.pods += health.podCount;
      const state = await orMissing(cluster, this.fleet.state(cluster, at), missing);
      if (state) await inSlices(offerWorkloads(name, state));
    }
    for (const name of [...keys].sort(compareText)) hits.keys.offer(null, { name });
    return { items: Object.values(hits).flatMap((each) => each.list()), missing };
  }
}
