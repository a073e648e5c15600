import { kept } from '../../kept';
import type { NodeRecord, Resources } from '../../model';
import { reason } from '../../reason';
import { amountOf, formatAmount } from '../../resources/quantity';
import { statesCapacity } from '../capacity';
import type { Check, LastingCheck } from '../check';
import type { IncomingPod } from '../incoming-pod';
import type { Occupancy } from '../occupancy';

export const nodeResourcesFit = 'NodeResourcesFit';

export type Amounts = readonly (readonly [resource: string, amount: number])[];

// Requests are shared by thousands of pods, so what follows from them alone is shared too.
const amountsByRequests = new WeakMap<Resources, Amounts>();
const checksByAmounts = new WeakMap<Amounts, readonly LastingCheck[]>();
const checksByForks = new WeakMap<Occupancy, WeakMap<Amounts, readonly Check[]>>();

/** What the pod asks for, with one of `pods`. */
export function amountsOf({ pod: { spec } }: IncomingPod): Amounts {
  return kept(amountsByRequests, spec.requests, () => [
    ...Object.entries(spec.requests).filter(([, amount]) => amount > 0),
    ['pods', 1],
  ]);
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
export function sizeChecks(incoming: IncomingPod): readonly LastingCheck[] {
  const amounts = amountsOf(incoming);
  return kept(checksByAmounts, amounts, () =>
    amounts.map(([resource, amount]): LastingCheck => {
      const device = resource.includes('/');
      return {
        filter: nodeResourcesFit,
        reason: reason(device ? 'unfit_no_device' : 'unfit_node_too_small', paramsOf(resource, amount)),
        passes: (node) => allocatableOf(node, resource) >= amount,
        key: device ? `${amount} ${resource}` : undefined,
      };
    }),
  );
}

/** A node that is too small altogether is left to `sizeChecks`, so that it is not reported twice. */
export function roomChecks(incoming: IncomingPod, occupancy: Occupancy): readonly Check[] {
  const amounts = amountsOf(incoming);
  return kept(
    kept(checksByForks, occupancy, () => new WeakMap()),
    amounts,
    () =>
      amounts.map(([resource, amount]): Check => ({
        filter: nodeResourcesFit,
        reason: reason(
          resource === 'pods' ? 'unfit_too_many_pods' : 'unfit_no_room',
          paramsOf(resource, amount),
        ),
        passes: (node) =>
          freeOn(occupancy, node, resource) >= amount || allocatableOf(node, resource) < amount,
      })),
  );
}

function paramsOf(resource: string, amount: number): Record<string, string> {
  return { resource, amount: formatAmount(resource, amount) };
}
