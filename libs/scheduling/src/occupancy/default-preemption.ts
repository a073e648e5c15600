import type { NodeRecord } from '../model';
import { passesAll } from './check';
import { isScheduled, occupancyChecks } from './checks';
import { amountsOf, freeOn } from './filters/node-resources-fit';
import { type IncomingPod, priorityOf } from './incoming-pod';
import type { Occupancy, Resident } from './occupancy';
import { amountOf } from '../resources/quantity';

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
