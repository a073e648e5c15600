import type { NodeRecord } from '../../model';
import { reason } from '../../reason';
import { statesCapacity } from '../../resources/capacity';
import { amountOf, formatAmount } from '../../resources/quantity';
import type { Check, LastingCheck } from '../check';
import type { IncomingPod } from '../incoming-pod';
import type { Occupancy } from '../occupancy';

export const nodeResourcesFit = 'NodeResourcesFit';

/** What the pod asks for, with one of `pods`. */
export function amountsOf({ pod }: IncomingPod): [resource: string, amount: number][] {
  return [...Object.entries(pod.spec.requests).filter(([, amount]) => amount > 0), ['pods', 1]];
}

/** A node that states no capacity has room, and so has one that states no number of pods. */
export function allocatableOf(node: NodeRecord, resource: string): number {
  if (Object.hasOwn(node.allocatable, resource)) return amountOf(node.allocatable, resource);
  return resource === 'pods' || !statesCapacity(node) ? Infinity : 0;
}

export function freeOn(occupancy: Occupancy, node: NodeRecord, resource: string): number {
  return allocatableOf(node, resource) - (occupancy.loadOn(node).used.get(resource) ?? 0);
}

/** Whether the node could hold the pod if it were empty. */
export function sizeChecks(incoming: IncomingPod): LastingCheck[] {
  return amountsOf(incoming).map(([resource, amount]) => {
    const device = resource.includes('/');
    return {
      filter: nodeResourcesFit,
      reason: reason(device ? 'unfit_no_device' : 'unfit_node_too_small', paramsOf(resource, amount)),
      passes: (node) => allocatableOf(node, resource) >= amount,
      key: device ? `${amount} ${resource}` : undefined,
    };
  });
}

/** A node that is too small altogether is left to `sizeChecks`, so that it is not reported twice. */
export function roomChecks(incoming: IncomingPod, occupancy: Occupancy): Check[] {
  return amountsOf(incoming).map(([resource, amount]) => ({
    filter: nodeResourcesFit,
    reason: reason(resource === 'pods' ? 'unfit_too_many_pods' : 'unfit_no_room', paramsOf(resource, amount)),
    passes: (node) => freeOn(occupancy, node, resource) >= amount || allocatableOf(node, resource) < amount,
  }));
}

function paramsOf(resource: string, amount: number): Record<string, string> {
  return { resource, amount: formatAmount(resource, amount) };
}
