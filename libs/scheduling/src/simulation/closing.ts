import { groupBy } from '../group-by';
import type { NodeRecord } from '../model';
import type { Spread } from '../occupancy/filters/pod-topology-spread';
import { domainOf } from '../occupancy/occupancy';
import { singleNode } from './rivals';
import { exceeds, type Opening, plus, type Weight } from './room';

/** Pods that can close whole domains to another pod, other than by using up room. */
export interface Closer {
  readonly topologyKey: string;
  /** No two of the nodes share a domain. */
  readonly singleNodes: boolean;
  readonly pods: number;
  /** Without it, one pod closes its domain. */
  readonly spread?: Spread;
}

/** Undefined stands for the nodes without the key. */
type Domain = string | undefined;

/**
 * Whether some opening is left, wherever the other pods go: they have `weight` to fill nodes with, and `closers`.
 * It may say no where a cleverer proof would say yes, but never the reverse. Closers come coarsest first.
 */
export function staysOpen(openings: readonly Opening[], closers: readonly Closer[], weight: Weight): boolean {
  const [closer, ...finer] = closers;
  if (!exceeds(costOf(openings), weight)) return false;
  if (!closer || outnumbers(openings, closers, weight)) return true;
  const domains = [...groupBy(openings, ({ node }) => domainUnder(closer, node))];
  const unfillable = new Set<Domain>();
  for (const [domain, own] of domains) {
    if (staysOpen(own, finer, weight)) unfillable.add(domain);
  }
  const podsToClose = closingCosts(closer, unfillable);
  if ([...unfillable].reduce((sum, domain) => sum + podsToClose(domain), 0) > closer.pods) return true;
  if (finer.length > 0) return false;

  // No one domain holds out, but filling all that cannot be closed may still take more than there is.
  const closable = { needs: [] as number[], costs: [[], []] as [number[], number[]] };
  let unclosable: Weight = [0, 0];
  for (const [domain, own] of domains) {
    const [needs, cost] = [podsToClose(domain), costOf(own)];
    if (needs > closer.pods) unclosable = plus(unclosable, cost);
    if (needs > closer.pods || needs === 0) continue;
    closable.needs.push(needs);
    closable.costs[0].push(cost[0]);
    closable.costs[1].push(cost[1]);
  }
  let [left, closed] = [closer.pods, 0];
  for (const needs of new Float64Array(closable.needs).sort()) if ((left -= needs) >= 0) closed++;
  const cheapest = (costs: readonly number[]): number =>
    new Float64Array(costs)
      .sort()
      .subarray(0, costs.length - closed)
      .reduce((sum, cost) => sum + cost, 0);
  return exceeds(plus(unclosable, [cheapest(closable.costs[0]), cheapest(closable.costs[1])]), weight);
}

/** The quick proof where each domain is one node: there is enough to spare even without the best that can be closed. */
function outnumbers(openings: readonly Opening[], closers: readonly Closer[], weight: Weight): boolean {
  if (!closers.every(({ singleNodes }) => singleNodes)) return false;
  const closed = closers.reduce((sum, { pods, spread }) => sum + pods + (spread?.counts.size ?? 0), 0);
  let [first, second] = [0, 0];
  for (const { cost } of openings) [first, second] = [Math.max(first, cost[0]), Math.max(second, cost[1])];
  return exceeds(costOf(openings), plus(weight, [first, second], closed));
}

function domainUnder({ topologyKey }: Closer, node: NodeRecord): Domain {
  return topologyKey === singleNode ? node.name : domainOf(node, topologyKey);
}

/**
 * How many pods must land in a domain to close it. Under spread the domain with the least count is always open,
 * so it can only be one that is full or out of reach, and the others must be raised above that.
 */
function closingCosts({ spread }: Closer, unfillable: ReadonlySet<Domain>): (domain: Domain) => number {
  if (!spread) return (domain) => (domain === undefined ? Infinity : 1);
  const { counts, domains, self, constraint } = spread;
  const others = [...counts].filter(([domain]) => !unfillable.has(domain)).map(([, count]) => count);
  const someIsEmpty = domains.size > unfillable.size + others.length;
  const least = spread.tooFewDomains || someIsEmpty ? 0 : others.reduce((a, b) => Math.min(a, b), Infinity);
  return (domain) => Math.max(0, least + constraint.maxSkew - self + 1 - (counts.get(domain ?? '') ?? 0));
}

function costOf(openings: readonly Opening[]): Weight {
  let [first, second] = [0, 0];
  for (const { cost } of openings) {
    first += cost[0];
    second += cost[1];
  }
  return [first, second];
}
