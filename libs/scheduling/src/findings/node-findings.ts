import type { ClusterState, NodeRecord, Taint } from '../model';
import { knownTaint, lastingTaints } from '../platforms/known-taints';
import { poolLabelOf } from '../platforms/pools';
import { subjectOf } from '../subject';
import { formatTaint, sameTaintIdentity, taintsMissingFrom } from '../taints/taint';
import { keysOf, listTaints, sentences, taintTexts } from './draft';
import { finding, type Finding, type FindingOptions, type Fix } from './finding';
import { type OddNode, oddNodes, oddNodesOf } from './pool-norms';
import { isRuledOn, type ParsedRule, parseRules, ruleFindings } from './rule-findings';

const autoscalerDeletion = 'ToBeDeletedByClusterAutoscaler';
const autoscalerKeys = /^(karpenter\.sh|status-taint\.cluster-autoscaler\.kubernetes\.io)\//;

/** `atRest` is the state without what finished plans have left for the work on their nodes. */
export function nodeFindings(state: ClusterState, atRest: ClusterState, options: FindingOptions): Finding[] {
  if (state.unreadable.includes('Node')) return [];
  const rules = parseRules(options.poolRules ?? []);
  const poolLabel = poolLabelOf(state);
  // Such a taint may be there to stay, so a node that has it from elsewhere does not become the odd one.
  const reallyOdd = oddNodes(state.nodes, poolLabel);
  const odd = oddNodesOf(atRest.nodes, poolLabel).filter(({ node }) => reallyOdd.has(node.name));
  return [
    ...ruleFindings(state, rules),
    ...odd.flatMap((each) => poolDrift(each, rules) ?? []),
    ...state.nodes.flatMap((node) => (node.taints.length > 0 ? (stuckTaint(node, options) ?? []) : [])),
  ];
}

function poolDrift(
  { node, pool, poolSize, usual, usualCount }: OddNode,
  rules: readonly ParsedRule[],
): Finding | undefined {
  const own = lastingTaints(node);
  const unruled = (taint: Taint): boolean => !isRuledOn(rules, node, taint);
  const missing = taintsMissingFrom(usual, own).filter(unruled);
  const replaces = (taint: Taint): boolean => missing.some((other) => sameTaintIdentity(other, taint));
  // What a cordoned node has in addition belongs to the work on it. What it lacks will matter once it is back.
  const extra = taintsMissingFrom(own, usual).filter(
    (taint) => unruled(taint) && (!node.unschedulable || replaces(taint)),
  );
  if (missing.length + extra.length === 0) return undefined;
  const params = { pool, poolSize, usualCount, missing: listTaints(missing), extra: listTaints(extra) };
  const variant = extra.length === 0 ? 'missing' : missing.length === 0 ? 'extra' : 'both';
  const removed = extra.filter((taint) => !replaces(taint));
  return finding('pool-drift', {
    subject: subjectOf(node),
    ...sentences('drift', params, variant),
    keys: keysOf([...missing, ...extra]),
    causes: [...taintTexts(missing).map((taint) => `lacks ${taint}`), ...taintTexts(extra)],
    fix: fixOn(node, missing, removed, removed.length < extra.length),
  });
}

function stuckTaint(node: NodeRecord, options: FindingOptions): Finding | undefined {
  const { now, stuckAfterSeconds = 15 * 60 } = options;
  const stuck = node.taints
    .filter(shouldPassQuickly)
    .map((taint) => ({ taint, since: addedAt(node, taint, options) }))
    .filter(({ since }) => now.getTime() - since > stuckAfterSeconds * 1000)
    .sort((a, b) => a.since - b.since);
  const [oldest] = stuck;
  if (!oldest) return undefined;
  const taints = stuck.map(({ taint }) => taint);
  // The age itself is left out, so that the finding does not change with every passing minute.
  const params = {
    taints: listTaints(taints),
    since: new Date(oldest.since).toISOString().replace(/\.\d+Z$/, 'Z'),
    minutes: stuckAfterSeconds / 60,
  };
  return finding('stuck-taint', {
    subject: subjectOf(node),
    ...sentences(knownTaint(oldest.taint)?.startup ? 'stuck_startup' : 'stuck_autoscaler', params),
    keys: keysOf(taints),
    // The autoscaler writes the time of each attempt as the value.
    causes: taints.map(({ key, effect }) => `${key}:${effect}`),
    fix: fixOn(node, [], taints, false),
  });
}

export function shouldPassQuickly(taint: Taint): boolean {
  const known = knownTaint(taint);
  if (!known || (taint.effect !== 'NoSchedule' && taint.effect !== 'NoExecute')) return false;
  return known.startup || taint.key === autoscalerDeletion || autoscalerKeys.test(taint.key);
}

/** In milliseconds; NaN when nothing says. */
export function addedAt(
  node: NodeRecord,
  taint: Taint,
  { taintSince, taintSeenSince }: FindingOptions,
): number {
  const stated = taintSince?.(node, taint) ?? taint.timeAdded;
  if (stated) return Date.parse(stated);
  if (taint.key === autoscalerDeletion && /^\d{9,11}$/.test(taint.value ?? ''))
    return Number(taint.value) * 1000;
  const createdAt = knownTaint(taint)?.startup ? node.createdAt : null;
  return Date.parse(createdAt ?? taintSeenSince?.(node, taint) ?? '');
}

/** No plan is prepared for a taint that only its controller may edit. */
function fixOn(
  node: NodeRecord,
  add: readonly Taint[],
  remove: readonly Taint[],
  overwrite: boolean,
): Fix | null {
  if ([...add, ...remove].some((taint) => knownTaint(taint)?.edit === 'no')) return null;
  const specs = [...add.map(formatTaint), ...remove.map(({ key, effect }) => `${key}:${effect}-`)];
  return { taints: { nodes: [node.name], specs, overwrite } };
}
