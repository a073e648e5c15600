import { selectedIn } from '../labels/label-index';
import type { NodeRecord } from '../model';
import { passesAll } from '../occupancy/check';
import { exclusionChecks, isScheduled } from '../occupancy/filters/checks';
import { attracts, podAffinity } from '../occupancy/filters/inter-pod-affinity';
import { amountsOf, freeOn } from '../occupancy/filters/node-resources-fit';
import { type Spread, spreadsOf } from '../occupancy/filters/pod-topology-spread';
import { isGated } from '../occupancy/filters/scheduling-gates';
import { exclusiveClaimsOf } from '../occupancy/filters/volume-restrictions';
import { domainOf, type Occupancy } from '../occupancy/occupancy';
import { namespacesOf, ownTermMatches } from '../occupancy/pod-terms';
import type { Batch, BoundPod } from './batch';
import type { Rivals } from './rivals';

export interface Surroundings {
  /** With every pod gone that could make way. */
  readonly occupancy: Occupancy;
  /** The same with nothing preempted, since a pod of lower priority can also be what lets this one in. */
  readonly unpreempted: Occupancy;
  readonly rivals: Rivals;
  /** Pods are deleted one by one, so these may still be there when a replacement is scheduled. */
  readonly leavingFrom: (namespace: string) => readonly BoundPod[];
}

/** For each node, how many pods of a batch it has room for. */
type Places = ReadonlyMap<NodeRecord, number>;

/** The same by domain. Undefined when it is not worked out, and so sets no limit. */
type PlacesByDomain = ReadonlyMap<string | undefined, number> | undefined;

/** How many more pods each domain of a key can take. */
interface Allowance {
  readonly key: string;
  readonly of: (domain: string) => number;
}

const manyNodes = 200;

/** No order of deletions and no choice of nodes places more of the batch than this. */
export function mostPlaced(batch: Batch, surroundings: Surroundings): number {
  const { incoming, count, region } = batch;
  const { occupancy } = surroundings;
  if (region.nodes.length === 0 || isGated(incoming)) return 0;
  const spreads = isScheduled(incoming) ? spreadsOf(incoming, occupancy) : [];
  const fullest = spreads.length > 0 ? spreadsOf(incoming, surroundings.unpreempted) : [];
  const underSpread = (
    placesIn: (topologyKey: string) => PlacesByDomain,
    totalOf: (allowances: Allowance[]) => number,
  ): number => {
    const places = spreads.map(({ constraint }) => placesIn(constraint.topologyKey));
    const total = (last: boolean): number =>
      totalOf(
        spreads.map((spread, at) =>
          allowanceUnder(spread, new Map(fullest[at]?.counts), batch, places[at], surroundings, last),
        ),
      );
    return Math.min(total(false), total(true) === 0 ? count - 1 : count);
  };

  // Among many nodes, a zone that spread closes is reason enough, and counting their room would only take time.
  if (region.nodes.length > manyNodes && spreads.length > 0) {
    const roomy = (key: string): PlacesByDomain => {
      const domains = region.domains(key);
      return domains.size < manyNodes ? new Map([...domains].map((domain) => [domain, count])) : undefined;
    };
    const most = underSpread(roomy, (allowances) =>
      Math.min(...allowances.map(({ key, of }) => totalWithin(roomy(key), of))),
    );
    if (most < count) return most;
  }

  const places = placesFor(batch, surroundings);
  if (places.size === 0) return 0;
  const limits = [count, [...places.values()].reduce((sum, each) => sum + each)];
  if (!isScheduled(incoming)) return Math.min(...limits);
  if (exclusiveClaimsOf(occupancy.state, incoming).length > 0 && !incoming.pod.newClaims) limits.push(1);
  for (const term of incoming.constraints.podAntiAffinity ?? []) {
    if (ownTermMatches(occupancy.state, term, incoming.pod.namespace, incoming.pod))
      limits.push(totalWithin(placesByDomain(places, term.topologyKey), () => 1));
  }
  const together = (allowances: Allowance[]): number => {
    const open = new Map(
      [...places].filter(([node]) => allowances.every(({ key, of }) => of(domainOf(node, key) ?? '') > 0)),
    );
    return Math.min(...allowances.map(({ key, of }) => totalWithin(placesByDomain(open, key), of)));
  };
  if (spreads.length > 0) limits.push(underSpread((key) => placesByDomain(places, key), together));
  return Math.min(...limits);
}

function placesFor(batch: Batch, { occupancy, unpreempted, rivals, leavingFrom }: Surroundings): Places {
  const { incoming, region, lasting, count } = batch;
  const { state } = occupancy;
  const { pod, constraints } = incoming;
  const [firstTerm] = constraints.podAffinity ?? [];
  const leaving = firstTerm ? namespacesOf(state, firstTerm, pod.namespace).flatMap(leavingFrom) : [];
  const isBeside = (node: NodeRecord, other: NodeRecord): boolean =>
    constraints.podAffinity?.some(
      ({ topologyKey }) => domainOf(node, topologyKey) === domainOf(other, topologyKey),
    ) ?? false;
  const attractionMayMove =
    rivals.attracting(batch).some((rival) => rival !== batch && rival.region.nodes.length > 0) ||
    leaving.some(
      (each) => attracts(state, incoming, each.pod) && region.nodes.some((node) => isBeside(node, each.node)),
    );
  const affinities =
    attractionMayMove || !isScheduled(incoming)
      ? [[]]
      : [occupancy, unpreempted].map((fork) => podAffinity(incoming, fork));
  const checks = [...lasting, ...exclusionChecks(incoming, occupancy)];
  const amounts = amountsOf(incoming);
  const places = new Map<NodeRecord, number>();
  for (const node of region.nodes) {
    let most = constraints.hostPorts ? 1 : count;
    for (const [resource, amount] of amounts)
      most = Math.min(most, Math.floor(freeOn(occupancy, node, resource) / amount));
    if (most > 0 && passesAll(checks, node) && affinities.some((affinity) => passesAll(affinity, node)))
      places.set(node, most);
  }
  return places;
}

function placesByDomain(places: Places, topologyKey: string): Map<string | undefined, number> {
  const byDomain = new Map<string | undefined, number>();
  for (const [node, count] of places) {
    const domain = domainOf(node, topologyKey);
    byDomain.set(domain, (byDomain.get(domain) ?? 0) + count);
  }
  return byDomain;
}

function totalWithin(places: PlacesByDomain, limitOf: (domain: string) => number): number {
  if (!places) return Infinity;
  let total = 0;
  for (const [domain, count] of places)
    total += domain === undefined ? count : Math.min(count, limitOf(domain));
  return total;
}

/**
 * How many more pods a domain can take while the least count is as high as it can ever be.
 * `highest` starts as the counts with nothing preempted. When the `last` pod of the batch is placed, all of its predecessors are gone.
 */
function allowanceUnder(
  spread: Spread,
  highest: Map<string, number>,
  batch: Batch,
  places: PlacesByDomain,
  { occupancy, rivals, leavingFrom }: Surroundings,
  last: boolean,
): Allowance {
  const { constraint, counts, domains, self, countsPod, countsNode } = spread;
  const { topologyKey: key, maxSkew } = constraint;
  if (!places) return { key, of: () => Infinity };
  const { pod } = batch.incoming;
  const raise = (domain: string | undefined, by: number): void => {
    if (domain !== undefined) highest.set(domain, (highest.get(domain) ?? 0) + by);
  };
  const countedDomainOf = ({ pod: other, node: { name } }: BoundPod): string | undefined => {
    const node = occupancy.state.node(name);
    return node && countsPod(other) && countsNode(node) ? domainOf(node, key) : undefined;
  };
  const own = new Set(batch.predecessors.map((each) => each.pod));
  for (const each of selectedIn(
    leavingFrom(pod.namespace),
    constraint.selector,
    ({ pod: { labels } }) => labels,
  ))
    if (!last || !own.has(each.pod)) raise(countedDomainOf(each), 1);
  if (countsPod(pod)) for (const [domain, count] of places) raise(domain, Math.min(count, batch.count - 1));
  const others = rivals
    .selected(pod.namespace, constraint.selector)
    .filter((rival) => rival !== batch && countsPod(rival.incoming.pod));
  const regions = [...new Set(others.map(({ region }) => region))].map((region) => ({
    reached: region.domains(key),
    pods: others.reduce((sum, rival) => sum + (rival.region === region ? rival.count : 0), 0),
  }));
  const highestIn = (domain: string): number =>
    regions.reduce(
      (sum, { reached, pods }) => sum + (reached.has(domain) ? pods : 0),
      highest.get(domain) ?? 0,
    );

  let least = spread.tooFewDomains ? 0 : Infinity;
  for (const domain of domains) if ((least = Math.min(least, highestIn(domain))) === 0) break;
  // No replacement is made before some predecessor is gone.
  const lowersLeast = (each: BoundPod): boolean => {
    const domain = countedDomainOf(each);
    return domain !== undefined && highestIn(domain) === least;
  };
  if (!last && least > 0 && own.size > 0 && batch.predecessors.every(lowersLeast)) least--;
  const of = (domain: string): number => {
    const spare = least + maxSkew - self - (counts.get(domain) ?? 0);
    if (spare < 0) return 0;
    return countsPod(pod) ? spare + 1 : Infinity;
  };
  return { key, of };
}
