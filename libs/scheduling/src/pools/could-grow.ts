import type { ClusterState, NodeRecord, Reason } from '../model';
import { type LastingCheck, passesAll } from '../occupancy/check';
import { isGated } from '../occupancy/filters/scheduling-gates';
import type { IncomingPod } from '../occupancy/incoming-pod';
import { hostnamesIn } from '../occupancy/region';
import { isSelected, passesFence } from '../placement/judge';
import { hostnameLabel } from '../placement/selection';
import { reason } from '../reason';
import { unseenAutoscaler } from './autoscalers';
import { newNodeFor } from './new-node';

/** For each pool that could grow, the node that it would make for this pod, where the pod could use it but for taints. */
export function newNodesFor(
  state: ClusterState,
  { profile }: IncomingPod,
  lasting: readonly LastingCheck[],
): { pool: string; node: NodeRecord; tolerated: boolean }[] {
  const further = lasting.flatMap(({ terms }) => (terms ? [terms] : []));
  return state.pools.flatMap((pool) => {
    const node = pool.canGrow ? newNodeFor(pool, profile, further) : undefined;
    if (!node || !isSelected(profile, node) || !passesAll(lasting, node)) return [];
    return [{ pool: pool.name, node, tolerated: passesFence(profile, node) }];
  });
}

export function poolsThatCouldTake(
  state: ClusterState,
  incoming: IncomingPod,
  lasting: readonly LastingCheck[],
): string[] {
  return newNodesFor(state, incoming, lasting).flatMap(({ pool, tolerated }) => (tolerated ? [pool] : []));
}

/** That a new node could take the pod, or that an autoscaler might make one. */
export function growthProspects(
  state: ClusterState,
  incoming: IncomingPod,
  lasting: readonly LastingCheck[],
): Reason[] {
  if (isGated(incoming) || !fitsSomeNewNode(incoming, lasting)) return [];
  const pools = poolsThatCouldTake(state, incoming, lasting);
  if (pools.length > 0) return [reason('pending_new_node', { pools: pools.join(', ') })];
  const unseen = unseenAutoscaler(state);
  return unseen ? [unseen] : [];
}

/** No new node helps a pod that is tied to a node by name, or that no node at all would do for. */
export function fitsSomeNewNode({ profile }: IncomingPod, lasting: readonly LastingCheck[]): boolean {
  const { nodeName, requiredAffinity, nodeSelector } = profile.selection;
  const named = requiredAffinity?.every(({ matchFields }) =>
    matchFields?.some(({ operator }) => operator === 'In'),
  );
  const lists = [requiredAffinity, ...lasting.map(({ terms }) => terms)];
  return (
    nodeName === null &&
    !named &&
    !Object.hasOwn(nodeSelector, hostnameLabel) &&
    !lists.some((terms) => terms && hostnamesIn(terms))
  );
}
