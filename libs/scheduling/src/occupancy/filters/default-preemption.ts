import { matchesLabelSelector } from '../../labels/match-labels';
import type { ClusterState, NodeRecord } from '../../model';
import { amountOf } from '../../resources/quantity';
import { passesAll } from '../check';
import { type IncomingPod, priorityOf } from '../incoming-pod';
import type { Occupancy, Resident } from '../occupancy';
import { isScheduled, occupancyChecks } from './checks';
import { amountsOf, freeOn } from './node-resources-fit';

export function mayPreempt(incoming: IncomingPod): boolean {
  return isScheduled(incoming) && !incoming.constraints.neverPreempts;
}

/** The pods of lower priority whose deletion lets this one onto the node; undefined when none would. */
export function victimsOn(
  incoming: IncomingPod,
  occupancy: Occupancy,
  node: NodeRecord,
): Resident[] | undefined {
  const priority = (pod: Resident): number => priorityOf(occupancy.state, pod);
  const own = priority(incoming.pod);
  const lower = occupancy.loadOn(node).residents.filter((resident) => priority(resident) < own);
  if (lower.length === 0) return undefined;
  const released = (resource: string): number =>
    resource === 'pods'
      ? lower.length
      : lower.reduce((sum, { spec }) => sum + amountOf(spec.requests, resource), 0);
  if (amountsOf(incoming).some(([name, amount]) => freeOn(occupancy, node, name) + released(name) < amount))
    return undefined;

  const fits = (): boolean => passesAll(occupancyChecks(incoming, occupancy), node);
  for (const resident of lower) occupancy.remove(resident, node);
  const curable = fits();
  const victims: Resident[] = [];
  for (const resident of lower.sort((a, b) => priority(b) - priority(a))) {
    occupancy.add(resident, node);
    if (!curable || fits()) continue;
    occupancy.remove(resident, node);
    victims.push(resident);
  }
  for (const victim of victims) occupancy.add(victim, node);
  return curable ? victims : undefined;
}

/** What the scheduler keeps least, in order: broken budgets, the highest priority, all priorities, the number of pods. */
export function harmOf(state: ClusterState, victims: readonly Resident[]): number[] {
  const breaksBudget = ({ namespace, labels }: Resident): boolean =>
    state.budgets.some(
      (budget) =>
        budget.namespace === namespace &&
        !budget.status?.disruptionsAllowed &&
        matchesLabelSelector(budget.selector, labels),
    );
  const priorities = victims.map((victim) => priorityOf(state, victim));
  // It raises each priority above zero, so that more victims never sum to less.
  const sum = priorities.reduce((total, priority) => total + priority + 2 ** 31, 0);
  return [victims.filter(breaksBudget).length, Math.max(...priorities), sum, victims.length];
}
