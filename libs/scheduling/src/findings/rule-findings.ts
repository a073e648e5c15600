import { durableSnippet } from '../impact/durable-snippet';
import { matchesLabelSelector } from '../labels/match-labels';
import { parseLabelSelector } from '../labels/parse-selector';
import type { ClusterState, NodeRecord, Taint } from '../model';
import { poolLabelOf, poolOf } from '../platforms/pools';
import { reason } from '../reason';
import { type Demand, demandOf, fitsPattern, type PoolRule } from '../rules/pool-rule';
import { subjectOf } from '../subject';
import { formatTaint, sameTaintIdentity } from '../taints/taint';
import { parseTaintSpecs } from '../taints/taint-edit';
import { keysOf, listTaints, taintTexts } from './draft';
import { finding, type Finding } from './finding';

/** A rule, parsed once for all the nodes. */
export interface ParsedRule {
  readonly name: string;
  readonly demand: Demand;
  readonly selects: (node: NodeRecord) => boolean;
}

interface Breach {
  readonly stem: 'missing' | 'other_value' | 'forbidden';
  readonly taints: readonly Taint[];
  readonly found: readonly Taint[];
  readonly specs: readonly string[];
}

export function parseRules(rules: readonly PoolRule[]): ParsedRule[] {
  return rules.map((rule) => {
    const selector = parseLabelSelector(rule.selector ?? '');
    const selects = ({ labels }: NodeRecord): boolean => matchesLabelSelector(selector, labels);
    return { name: rule.name, demand: demandOf(rule), selects };
  });
}

/** Whether a rule says if the node should have this taint, so that the habits of its pool do not count. */
export function isRuledOn(rules: readonly ParsedRule[], node: NodeRecord, taint: Taint): boolean {
  return rules.some(
    ({ demand, selects }) =>
      ('carry' in demand ? sameTaintIdentity(demand.carry, taint) : fitsPattern(demand.never, taint)) &&
      selects(node),
  );
}

export function ruleFindings(state: ClusterState, rules: readonly ParsedRule[]): Finding[] {
  return rules.flatMap(({ name, demand, selects }) =>
    state.nodes.flatMap((node) => {
      const breach = selects(node) && breachOf(demand, node);
      return breach ? breachFinding(name, node, poolOf(node, poolLabelOf(state)), breach) : [];
    }),
  );
}

function breachOf(demand: Demand, { taints }: NodeRecord): Breach | undefined {
  if ('never' in demand) {
    const found = taints.filter((taint) => fitsPattern(demand.never, taint));
    const specs = found.map(({ key, effect }) => `${key}:${effect}-`);
    return found.length > 0 ? { stem: 'forbidden', taints: found, found, specs } : undefined;
  }
  const { carry } = demand;
  const own = taints.find((taint) => sameTaintIdentity(taint, carry));
  if (own && (own.value ?? '') === (carry.value ?? '')) return undefined;
  const specs = [formatTaint(carry)];
  return { stem: own ? 'other_value' : 'missing', taints: [carry], found: own ? [own] : [], specs };
}

function breachFinding(rule: string, node: NodeRecord, pool: string | null, breach: Breach): Finding {
  const { stem, taints, found, specs } = breach;
  const params = { rule, taints: listTaints(taints), found: listTaints(found) };
  return finding('pool-rule', {
    subject: subjectOf(node),
    reason: reason(`finding_rule_${stem}`, params),
    consequence: reason(`finding_rule_${stem}_consequence`, params),
    remedy: reason(stem === 'forbidden' ? 'finding_rule_remove_remedy' : 'finding_rule_add_remedy', params),
    keys: keysOf(taints),
    causes: [...(stem === 'forbidden' ? [] : [`lacks ${params.taints}`]), ...taintTexts(found)],
    fix: { taints: { nodes: [node.name], specs, overwrite: stem === 'other_value' } },
    poolRule: rule,
    snippet: durableSnippet(node, pool, parseTaintSpecs(specs)),
  });
}
