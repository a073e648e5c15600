import type { ClusterState, NodeRecord, Resources, Workload } from '../model';
import { runtimeClassOf } from '../placement/admit';
import { isFinished } from '../pod-facts';
import { amountOf, sumResources } from '../resources/quantity';

/** A node from a manifest seldom does. */
export function statesCapacity({ allocatable }: NodeRecord): boolean {
  return Object.keys(allocatable).length > 0;
}

/** Allocatable less what the node's pods request, with `pods` as free slots. Null when pods are unknown. */
export function freeCapacity(state: ClusterState, node: NodeRecord): Resources | null {
  if (state.unreadable.includes('Pod')) return null;
  const pods = state.podsOn(node.name).filter((pod) => !isFinished(pod));
  const used = sumResources([...pods.map((pod) => pod.spec.requests), { pods: pods.length }]);
  return Object.fromEntries(
    Object.entries(node.allocatable).map(([name, amount]) => [name, amount - amountOf(used, name)]),
  );
}

/** What one more pod of the workload needs, with the overhead that its RuntimeClass will add. */
export function requestsOfWorkload(state: ClusterState, { spec, specSource }: Workload): Resources {
  const overhead = specSource === 'template' ? runtimeClassOf(state, spec)?.overhead : undefined;
  return overhead ? sumResources([spec.requests, overhead]) : spec.requests;
}
