import { kept } from '../kept';
import { requirementsOf } from '../labels/match-labels';
import type { ClusterState, NodeRecord, PoolRecord, Reason } from '../model';
import { type LastingCheck, passesAll } from '../occupancy/check';
import { occupancyChecks } from '../occupancy/filters/checks';
import { isGated } from '../occupancy/filters/scheduling-gates';
import type { IncomingPod } from '../occupancy/incoming-pod';
import type { Occupancy } from '../occupancy/occupancy';
import { hostnamesIn, Region } from '../occupancy/region';
import { isSelected, passesTaintsAndCordon } from '../placement/evaluate-placement';
import { newNodeFor } from '../placement/new-node';
import { hostnameLabel } from '../placement/selection';
import { reason } from '../reason';
import { amountOf } from '../resources/quantity';
import { unseenAutoscaler } from './autoscalers';
import { distinctNames } from '../subject';

const zoneLabel = 'topology.kubernetes.io/zone';
const zonesByNodes = new WeakMap<readonly NodeRecord[], ReadonlySet<string>>();

interface NewNode {
  readonly pool: PoolRecord;
  readonly node: NodeRecord;
  /** It passes all that is lasting but taints. */
  readonly suits: boolean;
}

/** For each pool that could grow and that the pod selects, the node that it would make for this pod. */
export function newNodesFor(
  state: ClusterState,
  { profile, pod }: IncomingPod,
  lasting: readonly LastingCheck[],
  zone?: string,
): NewNode[] {
  const further = lasting.flatMap(({ terms }) => (terms ? [terms] : []));
  if (zone !== undefined) further.push([{ matchExpressions: requirementsOf({ [zoneLabel]: zone }) }]);
  return state.pools.flatMap((pool) => {
    const withinLimits = Object.entries(pool.headroom ?? {}).every(
      ([name, left]) => amountOf(pod.spec.requests, name) <= left,
    );
    const node = pool.canGrow ? newNodeFor(pool, profile, further) : undefined;
    return node && isSelected(profile, node)
      ? [{ pool, node, suits: withinLimits && passesAll(lasting, node) }]
      : [];
  });
}

/** Their names. The pods of a zone can close it to a new node too, so each zone is tried. */
export function poolsThatCouldTake(
  occupancy: Occupancy,
  incoming: IncomingPod,
  lasting: readonly LastingCheck[],
): string[] {
  const { state } = occupancy;
  if (state.pools.length === 0) return [];
  const checks = occupancyChecks(incoming, occupancy);
  const stated = state.pools.flatMap(({ requirements }) =>
    requirements.flatMap(({ key, values = [] }) => (key === zoneLabel ? values : [])),
  );
  const existing = [...kept(zonesByNodes, state.nodes, () => new Region(state.nodes).domains(zoneLabel))];
  // A pool that names no zone is taken to cover those that have nodes.
  const zones = existing.length > 0 ? [...new Set([...existing, ...stated])] : [undefined, ...stated];
  const takers = zones
    .flatMap((zone) =>
      newNodesFor(state, incoming, lasting, zone).filter(
        ({ pool }) =>
          zone === undefined ||
          existing.includes(zone) ||
          pool.requirements.some(({ key }) => key === zoneLabel),
      ),
    )
    .filter(
      ({ node, suits }) => suits && passesTaintsAndCordon(incoming.profile, node) && passesAll(checks, node),
    );
  return distinctNames(takers.map(({ pool }) => pool.name));
}

/** That a new node could take the pod, or that an autoscaler might make one. */
export function growthProspects(
  occupancy: Occupancy,
  incoming: IncomingPod,
  lasting: readonly LastingCheck[],
): Reason[] {
  if (isGated(incoming) || !fitsSomeNewNode(incoming, lasting)) return [];
  const pools = poolsThatCouldTake(occupancy, incoming, lasting);
  if (pools.length > 0) return [reason('pending_new_node', { pools: pools.join(', ') })];
  const unseen = unseenAutoscaler(occupancy.state);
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
