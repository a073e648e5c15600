import { groupBy } from '../group-by';
import type { NodeRecord } from '../model';
import { allocatableOf } from '../occupancy/filters/node-resources-fit';
import type { Occupancy } from '../occupancy/occupancy';
import { isDown, isUnreachable } from '../platforms/node-roles';
import { poolLabelOf, poolOf } from '../platforms/pools';
import { sameValue } from '../same-value';
import type { Steps } from '../steps';
import { formatTaint } from '../taints/taint';
import { type PoolRoom, type Room, roomResources } from './impact-model';

/** Every pool's room on both sides of an edit. Nothing, if it is the same for all. */
export function* roomOfPools(before: Occupancy, after: Occupancy): Steps<PoolRoom[]> {
  const poolLabel = poolLabelOf(before.state);
  const pools: PoolRoom[] = [];
  for (const [pool, nodes] of groupBy(before.state.nodes, (node) => poolOf(node, poolLabel))) {
    const left = nodes.flatMap(({ name }) => after.state.node(name) ?? []);
    const taints = usualTaints(nodes).filter((taint) => left.length === 0 || isUsual(taint, left));
    pools.push({
      pool,
      taints,
      before: yield* roomOn(nodes, before, taints),
      after: yield* roomOn(left, after, taints),
    });
  }
  return pools.every((pool) => sameValue(pool.before, pool.after)) ? [] : pools;
}

function barriersOf({ taints }: NodeRecord): string[] {
  return taints.filter(({ effect }) => effect !== 'PreferNoSchedule').map(formatTaint);
}

function isUsual(taint: string, nodes: readonly NodeRecord[]): boolean {
  return nodes.filter((node) => barriersOf(node).includes(taint)).length > nodes.length / 2;
}

/** Kubernetes' own taints report a condition, and never say whom a pool is for. */
function usualTaints(nodes: readonly NodeRecord[]): string[] {
  return [...groupBy(nodes.flatMap(barriersOf), (taint) => taint)]
    .filter(([taint, all]) => all.length > nodes.length / 2 && !taint.startsWith('node.kubernetes.io/'))
    .map(([taint]) => taint);
}

function* roomOn(nodes: readonly NodeRecord[], occupancy: Occupancy, usual: readonly string[]): Steps<Room> {
  const none = { allocatable: 0, requested: 0, free: 0 };
  const sums = { cpu: { ...none }, memory: { ...none }, pods: { ...none } };
  let openNodes = 0;
  for (const node of nodes) {
    const isOpen =
      !node.unschedulable &&
      !isDown(node) &&
      !isUnreachable(node) &&
      barriersOf(node).every((taint) => usual.includes(taint));
    if (isOpen) openNodes++;
    const { used } = occupancy.loadOn(node);
    for (const resource of roomResources) {
      const [allocatable, requested] = [allocatableOf(node, resource), used.get(resource) ?? 0];
      sums[resource].allocatable += allocatable;
      sums[resource].requested += requested;
      if (isOpen) sums[resource].free += Math.max(0, allocatable - requested);
    }
    yield;
  }
  // To the filters, a node that states no capacity has no limit.
  const known = (sum: typeof none): typeof none | null =>
    Number.isFinite(sum.allocatable) && !occupancy.state.unreadable.includes('Pod') ? sum : null;
  return {
    nodes: nodes.length,
    openNodes,
    cpu: known(sums.cpu),
    memory: known(sums.memory),
    pods: known(sums.pods),
  };
}
