import { groupBy } from '../group-by';
import type { NodeRecord } from '../model';
import { type Check, passesAll } from '../occupancy/check';
import { exclusionChecks, isScheduled } from '../occupancy/filters/checks';
import { attractions, podAffinity } from '../occupancy/filters/inter-pod-affinity';
import { nodeResourcesFit } from '../occupancy/filters/node-resources-fit';
import { volumeLimitsFilter } from '../occupancy/filters/node-volume-limits';
import { spreadsOf } from '../occupancy/filters/pod-topology-spread';
import { domainOf, type Occupancy } from '../occupancy/occupancy';
import type { Batch } from './batch';
import { type Closer, staysOpen } from './closing';
import { type Rivals, singleNode } from './rivals';
import { exceeds, type Opening, plus, type Room, roomFinder, type Weight } from './room';

/** Proves how many pods of each batch find a node, in whatever order they come and wherever the others go. */
export class SurePlaces {
  private readonly known = new Map<Batch, number>();
  private readonly roomOf: (batch: Batch) => Room;

  /** `rivals` holds the batches that can be placed at all, and `mostOf` says how many of their pods. */
  constructor(
    private readonly occupancy: Occupancy,
    private readonly rivals: Rivals,
    private readonly mostOf: (batch: Batch) => number,
  ) {
    this.roomOf = roomFinder(occupancy, rivals.all, mostOf);
  }

  of(batch: Batch): number {
    let sure = this.known.get(batch);
    if (sure !== undefined) return sure;
    // Batches that each need the other near prove nothing of each other.
    this.known.set(batch, 0);
    this.known.set(batch, (sure = this.mostOf(batch) === 0 ? 0 : this.prove(batch)));
    this.occupancy.forgetCounts();
    return sure;
  }

  private prove(batch: Batch): number {
    const { incoming } = batch;
    const most = this.mostOf(batch);
    const room = this.roomOf(batch);
    const weightWith = (siblings: number): Weight => plus(room.crowd.weight, room.podWeight, siblings - most);
    const heaviest = weightWith(most - 1);
    while (!exceeds(room.cost, heaviest) && room.grow());
    const byRoom = firstFailing(most, (siblings) => exceeds(room.cost, weightWith(siblings)));
    if (byRoom === 0) return 0;
    const closersWith = this.closersOf(batch);
    const anchored =
      !incoming.constraints.podAffinity ||
      !isScheduled(incoming) ||
      attractions(incoming, this.occupancy).size > 0;
    // The room has accounted for sizes and attach limits.
    const checks: Check[] = [
      ...batch.lasting.filter(({ key, filter }) => key === undefined && filter !== nodeResourcesFit),
      ...exclusionChecks(incoming, this.occupancy).filter(({ filter }) => filter !== volumeLimitsFilter),
      ...(anchored && isScheduled(incoming) ? podAffinity(incoming, this.occupancy) : []),
    ];
    if (anchored && checks.length + closersWith(most - 1).length === 0) return byRoom;

    // A proof from some of the nodes holds for all, and a roomy cluster needs few.
    const openings: Opening[] = [];
    let [next, cost] = [0, [0, 0] as Weight];
    const gather = (enough: () => boolean): boolean => {
      while (!enough()) {
        if (next === room.openings.length && !room.grow()) return false;
        const opening = room.openings[next++] as Opening;
        if (!passesAll(checks, opening.node)) continue;
        openings.push(opening);
        cost = plus(cost, opening.cost);
      }
      return true;
    };
    const holds = (siblings: number): boolean =>
      staysOpen(openings, closersWith(siblings), weightWith(siblings));
    if (!anchored) {
      gather(() => false);
      const parts = this.partsAfterFirstAttraction(batch, openings);
      return firstFailing(
        most,
        (siblings) =>
          parts.length > 0 &&
          parts.every((part) => staysOpen(part, closersWith(siblings), weightWith(siblings))),
      );
    }
    gather(() => exceeds(cost, heaviest));
    for (
      let wanted = Math.ceil(openings.length * 1.25) + 2 * most;
      gather(() => openings.length >= wanted);
      wanted *= 3
    ) {
      if (holds(most - 1)) return most;
    }
    return firstFailing(most, holds);
  }

  /** With no pod yet to be near, the first to arrive picks the domain. These are the openings that each would leave. */
  private partsAfterFirstAttraction(batch: Batch, openings: readonly Opening[]): (readonly Opening[])[] {
    const terms = batch.incoming.constraints.podAffinity ?? [];
    const placeOf = (node: NodeRecord): string =>
      JSON.stringify(terms.map(({ topologyKey }) => domainOf(node, topologyKey)));
    const hasKeys = (node: NodeRecord): boolean =>
      terms.every(({ topologyKey }) => domainOf(node, topologyKey) !== undefined);
    const parts = groupBy(
      openings.filter(({ node }) => hasKeys(node)),
      ({ node }) => placeOf(node),
    );
    const attracting = this.rivals.attracting(batch);
    const leaders = attracting.filter((rival) => rival !== batch);
    const startsItself = attracting.length > leaders.length;
    if (!startsItself && !leaders.some((leader) => !leader.inDoubt && this.of(leader) > 0)) return [];
    const reached = [...new Set(leaders.map(({ region }) => region))].flatMap(({ nodes }) =>
      nodes.map(placeOf),
    );
    return [...new Set([...(startsItself ? parts.keys() : []), ...reached])].map(
      (place) => parts.get(place) ?? [],
    );
  }

  /** Given how many of the batch's own pods are placed already. */
  private closersOf(batch: Batch): (siblings: number) => Closer[] {
    const { incoming, region } = batch;
    const spreads = isScheduled(incoming) ? spreadsOf(incoming, this.occupancy) : [];
    const sources = [
      ...[...this.rivals.excluding(batch)].map(([topologyKey, rivals]) => ({
        topologyKey,
        spread: undefined,
        rivals: [...rivals],
      })),
      ...spreads.map((spread) => ({
        topologyKey: spread.constraint.topologyKey,
        spread,
        rivals: this.rivals
          .selected(incoming.pod.namespace, spread.constraint.selector)
          .filter((rival) => spread.countsPod(rival.incoming.pod)),
      })),
    ];
    const fineness = ({ topologyKey }: { topologyKey: string }): number =>
      topologyKey === singleNode ? region.nodes.length : region.domains(topologyKey).size;
    sources.sort((a, b) => fineness(a) - fineness(b));
    return (siblings) =>
      sources
        .map(({ topologyKey, spread, rivals }) => {
          const pods = rivals.reduce(
            (sum, rival) => sum + (rival === batch ? siblings : this.mostOf(rival)),
            0,
          );
          return {
            topologyKey,
            singleNodes: fineness({ topologyKey }) === region.nodes.length,
            spread,
            pods,
          };
        })
        .filter(({ spread, pods }) => spread !== undefined || pods > 0);
  }
}

/** The first number below `end` for which `holds` fails, else `end`. What holds for a number holds for those below. */
function firstFailing(end: number, holds: (number: number) => boolean): number {
  if (holds(end - 1)) return end;
  if (end === 1 || !holds(0)) return 0;
  let [low, high] = [1, end - 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
