import { groupBy } from '../group-by';
import { canAllMatch } from '../labels/can-all-match';
import { sameTaintIdentity } from '../taints/taint';
import { type Demand, demandOf, fitsPattern, type PoolRule } from './pool-rule';

/**
 * Two rules that some node could not both keep. That node need not exist yet:
 * rules that live in Git must stay valid whatever the clusters come to hold.
 */
export function firstContradiction(rules: readonly PoolRule[]): readonly [PoolRule, PoolRule] | null {
  const demands = rules.map((rule) => ({ rule, demand: demandOf(rule) }));
  const byKey = groupBy(demands, ({ demand }) => ('carry' in demand ? demand.carry : demand.never).key);
  for (const related of byKey.values()) {
    for (const [index, later] of related.entries()) {
      const earlier = related
        .slice(0, index)
        .find(({ rule, demand }) => clash(demand, later.demand) && canMeet(rule, later.rule));
      if (earlier) return [earlier.rule, later.rule];
    }
  }
  return null;
}

function clash(a: Demand, b: Demand): boolean {
  if ('never' in a) return 'carry' in b && fitsPattern(a.never, b.carry);
  if ('never' in b) return fitsPattern(b.never, a.carry);
  return sameTaintIdentity(a.carry, b.carry) && a.carry.value !== b.carry.value;
}

function canMeet(a: PoolRule, b: PoolRule): boolean {
  return (
    (a.clusters?.some((name) => b.clusters?.includes(name) ?? true) ?? true) &&
    canAllMatch(a.clusterSelector, b.clusterSelector) &&
    canAllMatch(a.selector, b.selector)
  );
}
