import type { NodeRecord } from '../model';
import type { Spread } from '../occupancy/filters/pod-topology-spread';
import { domainOf } from '../occupancy/occupancy';
import { groupBy } from '../placement/node-classes';
import { singleNode } from './rivals';
import { exceeds, type Opening, type Weight } from './room';

/** Pods that can close whole domains to another pod, other than by using up room. */
export interface Closer {
  readonly topologyKey: string;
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
  if (!closer) return exceeds(costOf(openings), weight);
  const domains = [...groupBy(openings, ({ node }) => domainUnder(closer, node))];
  const unfillable = new Set(
    domains.flatMap(([domain, own]) => (staysOpen(own, finer, weight) ? [domain] : [])),
  );
  const podsToClose = closingCosts(closer, unfillable);
  if ([...unfillable].reduce((sum, domain) => sum + podsToClose(domain), 0) > closer.pods) return true;
  if (finer.length > 0) return false;

  // No one domain holds out, but filling all that cannot be closed may still take more than there is.
  const open = domains
    .map(([domain, own]) => ({ needs: podsToClose(domain), cost: costOf(own) }))
    .filter(({ needs }) => needs > 0);
  const closable = open.filter(({ needs }) => needs <= closer.pods);
  let [left, closed] = [closer.pods, 0];
  for (const needs of Float64Array.from(closable, (each) => each.needs).sort())
    if ((left -= needs) >= 0) closed++;
  const remaining = (measure: 0 | 1): number =>
    Float64Array.from(closable, ({ cost }) => cost[measure])
      .sort()
      .subarray(0, closable.length - closed)
      .reduce((sum, cost) => sum + cost, 0) +
    open.reduce((sum, { needs, cost }) => sum + (needs > closer.pods ? cost[measure] : 0), 0);
  return exceeds([remaining(0), 0], [weight[0], 0]) || exceeds([0, remaining(1)], [0, weight[1]]);
}

export function domainUnder({ topologyKey }: Pick<Closer, 'topologyKey'>, node: NodeRecord): Domain {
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
