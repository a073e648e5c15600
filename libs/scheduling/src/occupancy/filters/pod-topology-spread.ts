import { kept } from '../../kept';
import { matchesLabelSelector, requirementsIn } from '../../labels/match-labels';
import type { NodeRecord, PodRecord, SpreadConstraint } from '../../model';
import { isSelected, passesTaintsAndCordon } from '../../placement/evaluate-placement';
import { reason } from '../../reason';
import { type Check, type LastingCheck, needsLabel } from '../check';
import type { IncomingPod } from '../incoming-pod';
import { domainOf, type Occupancy, podsSelectedIn } from '../occupancy';
import { withOwnLabels } from '../pod-terms';
import { regionWhere } from '../region';

const filter = 'PodTopologySpread';
const noKeys: readonly string[] = [];

/** One constraint, with where the pods that it counts are. */
export interface Spread {
  readonly constraint: SpreadConstraint;
  /** Its key's values on the nodes that count, with or without pods. */
  readonly domains: ReadonlySet<string>;
  /** Without the empty ones. */
  readonly counts: ReadonlyMap<string, number>;
  /** With fewer domains than `minDomains`, the least count is taken as zero. */
  readonly tooFewDomains: boolean;
  /** 1 when the pod matches its own selector. */
  readonly self: number;
  readonly countsPod: (pod: PodRecord) => boolean;
  readonly countsNode: (node: NodeRecord) => boolean;
}

type Rule = Omit<Spread, 'counts'>;
const rulesByPods = new WeakMap<IncomingPod, WeakMap<readonly NodeRecord[], readonly Rule[]>>();

export function topologyKeyChecks({ constraints: { spread = [] } }: IncomingPod): LastingCheck[] {
  return spread.map(({ topologyKey }) => needsLabel(filter, topologyKey));
}

export function podTopologySpread(incoming: IncomingPod, occupancy: Occupancy): Check[] {
  return spreadsOf(incoming, occupancy).map((spread) => {
    const { constraint, counts, self } = spread;
    const { topologyKey, maxSkew } = constraint;
    const most = leastCount(spread) + maxSkew - self;
    const passes = (domain: string): boolean => (counts.get(domain) ?? 0) <= most;
    return {
      filter,
      byDomain: { topologyKey, passes },
      reason: reason('unfit_spread', { topologyKey, maxSkew }),
      passes: (node) => {
        const domain = domainOf(node, topologyKey);
        return domain === undefined || passes(domain);
      },
    };
  });
}

export function spreadsOf(incoming: IncomingPod, occupancy: Occupancy): Spread[] {
  if (!incoming.constraints.spread) return [];
  const { state } = occupancy;
  const byNodes = kept(rulesByPods, incoming, () => new WeakMap());
  return kept(byNodes, state.nodes, () => rulesOf(incoming, state.nodes)).map((rule) => {
    const { topologyKey, selector } = rule.constraint;
    const keys = [topologyKey];
    const counts = occupancy.count(rule, 'spread', () => ({
      scopes: [incoming.pod.namespace],
      candidates: (namespace) => podsSelectedIn(state, namespace, selector),
      keysOf: (resident, node) =>
        !resident.terminating && rule.countsPod(resident) && rule.countsNode(node) ? keys : noKeys,
    }));
    return { counts: counts.get(topologyKey) ?? new Map<string, number>(), ...rule };
  });
}

function leastCount({ counts, domains, tooFewDomains }: Spread): number {
  if (tooFewDomains || counts.size < domains.size) return 0;
  let least = Infinity;
  for (const count of counts.values()) least = Math.min(least, count);
  return least;
}

function rulesOf(
  { pod, profile, constraints: { spread = [] } }: IncomingPod,
  nodes: readonly NodeRecord[],
): Rule[] {
  const keys = spread.map(({ topologyKey }) => topologyKey);
  return spread.map((stated) => {
    const constraint = withOwnLabels(stated, pod.labels);
    const { topologyKey, selector, minDomains = 1, ignoresAffinity, honorsTaints } = constraint;
    // A cordon counts only through the taint that mirrors it.
    const tolerated = ({ taints }: NodeRecord): boolean =>
      !honorsTaints || passesTaintsAndCordon(profile, { taints, unschedulable: false });
    const selected = (node: NodeRecord): boolean => ignoresAffinity ?? isSelected(profile, node);
    const domains = regionWhere(nodes, profile, tolerated, selected).domains(topologyKey, keys);
    const countsAny = selector !== null && requirementsIn(selector).length > 0;
    return {
      constraint,
      domains,
      tooFewDomains: domains.size < minDomains,
      self: Number(matchesLabelSelector(selector, pod.labels)),
      // The scheduler passes over an empty selector when it counts, but not when it adds a nominated pod.
      countsPod: ({ namespace, labels, details }) =>
        (countsAny || details?.nominatedNode !== undefined) &&
        namespace === pod.namespace &&
        matchesLabelSelector(selector, labels),
      countsNode: (node) =>
        keys.every((key) => domainOf(node, key) !== undefined) && tolerated(node) && selected(node),
    };
  });
}
