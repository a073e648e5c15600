import { groupBy } from '../group-by';
import type { ClusterState, NodeRecord } from '../model';
import { isDaemonSet } from '../placement/profile';
import { poolLabelOf, poolOf, zoneOf } from '../platforms/pools';
import type { Steps } from '../steps';
import { compareText } from '../subject';
import { impactWithMoves, unreadKinds } from './impact';
import type { Loss } from './impact-model';
import { readyAmong } from './readiness';

/** What losing each zone, and each pool, would take down. */
export function* lossSteps(state: ClusterState): Steps<Loss[]> {
  const poolLabel = poolLabelOf(state);
  const ways = { zone: zoneOf, pool: (node: NodeRecord) => poolOf(node, poolLabel) };
  const losses: Loss[] = [];
  for (const type of ['zone', 'pool'] as const) {
    const vital = yield* soleHomes(state, ways[type]);
    for (const [name, nodes] of [...groupBy(state.nodes, ways[type])].sort(([a], [b]) =>
      compareText(a ?? '', b ?? ''),
    )) {
      if (name === null) continue;
      // Only a simulation tells whether an outage ends, and most losses cause none.
      const { outages, unknown } = vital.has(name)
        ? (yield* impactWithMoves(state, {
            nodes: [],
            workloads: [],
            without: nodes.map((node) => node.name),
          })).impact
        : { outages: [], unknown: unreadKinds(state) };
      losses.push({ type, name, nodeCount: nodes.length, outages, unknown });
    }
  }
  return losses;
}

/** The places that hold every ready pod of some workload, or any pod of a Job, which one deletion can end. */
function* soleHomes(
  state: ClusterState,
  placeOf: (node: NodeRecord) => string | null,
): Steps<Set<string | null>> {
  const places = new Map(state.nodes.map((node) => [node.name, placeOf(node)]));
  const homes = new Set<string | null>();
  for (const workload of state.workloads) {
    yield;
    if (isDaemonSet(workload) || workload.mirror) continue;
    const ready = readyAmong(state.podsOf(workload));
    const own = new Set(ready.map(({ nodeName }) => places.get(nodeName ?? '') ?? null));
    if (own.size === 1 || ready.some(({ owner }) => owner?.kind === 'Job'))
      for (const place of own) homes.add(place);
  }
  return homes;
}
