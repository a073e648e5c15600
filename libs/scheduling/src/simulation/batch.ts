import { groupBy } from '../group-by';
import type { ClusterState, NodeRecord, PodRecord } from '../model';
import type { LastingCheck } from '../occupancy/check';
import { candidateRegion, lastingChecks } from '../occupancy/filters/checks';
import type { Doubt } from '../occupancy/filters/doubts';
import { amountsOf } from '../occupancy/filters/node-resources-fit';
import { volumesTakenOn } from '../occupancy/filters/volume-binding';
import type { IncomingPod } from '../occupancy/incoming-pod';
import type { Occupancy, Resident } from '../occupancy/occupancy';
import type { Region } from '../occupancy/region';
import { isUnreachable } from '../platforms/node-roles';

export interface BoundPod {
  readonly pod: PodRecord;
  readonly node: NodeRecord;
}

/** Pods that are alike to the scheduler, and need a node. */
export interface Demand {
  readonly incoming: IncomingPod;
  readonly count: number;
  /** Equal for the demands of one workload. */
  readonly owner: string;
  readonly doubts: readonly Doubt[];
  /** Something other than the scheduler could keep them away, so no other pod can count on them. */
  readonly inDoubt: boolean;
  /** The pods that they replace. Empty for pods that are Pending already. */
  readonly predecessors: readonly BoundPod[];
}

/** A demand, with where it could go at best. */
export interface Batch extends Demand {
  readonly lasting: readonly LastingCheck[];
  readonly region: Region;
  /** Equal for pods that ask for the same amounts. */
  readonly size: string;
}

const reachable = { key: 'reachable', passes: (node: NodeRecord) => !isUnreachable(node) };

export function batchOf(
  state: ClusterState,
  { incoming, count, owner, doubts, inDoubt, predecessors }: Demand,
): Batch {
  const lasting = lastingChecks(incoming, state);
  const region = candidateRegion(incoming, state, lasting).narrowed(reachable);
  return {
    incoming,
    count,
    owner,
    doubts,
    inDoubt,
    predecessors,
    lasting,
    region,
    size: amountsOf(incoming).join(),
  };
}

/** Puts one more pod of the batch on the node. */
export function place({ incoming }: Batch, occupancy: Occupancy, node: NodeRecord): Resident {
  const takes = incoming.constraints.volumes?.length
    ? volumesTakenOn(incoming, occupancy.state, node, (volume) => occupancy.isTaken(volume))
    : undefined;
  const resident = takes?.length ? { ...incoming.pod, takes } : incoming.pod;
  occupancy.add(resident, node);
  return resident;
}

export function byNamespace<Item>(
  items: Iterable<Item>,
  podOf: (item: Item) => PodRecord,
): (namespace: string) => readonly Item[] {
  const groups = groupBy(items, (item) => podOf(item).namespace);
  return (namespace) => groups.get(namespace) ?? [];
}
