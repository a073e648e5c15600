import { groupBy } from '../../group-by';
import { kept } from '../../kept';
import { formatRequirement, requirementsIn } from '../../labels/match-labels';
import type { ClusterState, NodeRecord, PodAffinityTerm, PodRecord, Reason } from '../../model';
import { repelsWidely } from '../../pod-facts';
import { reason } from '../../reason';
import { type Check, type LastingCheck, needsLabel, passesAll } from '../check';
import type { IncomingPod } from '../incoming-pod';
import { type DomainCounts, domainOf, type Occupancy, podsSelectedIn, repellingScopeOf } from '../occupancy';
import { namespacesOf, ownTermMatches, termMatches } from '../pod-terms';

export const interPodAffinity = 'InterPodAffinity';
const filter = interPodAffinity;
const noKeys: readonly string[] = [];

type Terms = readonly PodAffinityTerm[];
const repellersByPods = new WeakMap<
  readonly PodRecord[],
  readonly (readonly [PodRecord, ...PodRecord[]])[]
>();

/** A resident counts for affinity only if it matches every term. */
export function attracts(state: ClusterState, { pod, constraints }: IncomingPod, other: PodRecord): boolean {
  return constraints.podAffinity?.every((term) => ownTermMatches(state, term, pod.namespace, other)) ?? false;
}

/** The domains that hold a pod which this one must be near. */
export function attractions(incoming: IncomingPod, occupancy: Occupancy): DomainCounts {
  const { podAffinity: terms = [] } = incoming.constraints;
  const [first] = terms;
  if (!first) return new Map();
  const { state } = occupancy;
  const { namespace } = incoming.pod;
  const keys = [...new Set(terms.map(({ topologyKey }) => topologyKey))];
  return occupancy.count(terms, `affinity ${namespace}`, () => ({
    scopes: namespacesOf(state, first, namespace),
    candidates: (scope) => podsSelectedIn(state, scope, first.selector),
    keysOf: (resident) => (attracts(state, incoming, resident) ? keys : noKeys),
  }));
}

export function affinityKeyChecks({ constraints: { podAffinity: terms = [] } }: IncomingPod): LastingCheck[] {
  return terms.map(({ topologyKey }) => needsLabel(filter, topologyKey));
}

/** A node without a term's key is left to `affinityKeyChecks`. */
export function podAffinity(incoming: IncomingPod, occupancy: Occupancy): Check[] {
  const { podAffinity: terms } = incoming.constraints;
  if (!terms) return [];
  const counts = attractions(incoming, occupancy);
  // The first of a series that wants only its own kind near may go to any domain.
  const isFirst = counts.size === 0 && attracts(occupancy.state, incoming, incoming.pod);
  return terms.map((term) => ({
    filter,
    reason: reason('unfit_pod_affinity', paramsOf(term)),
    passes: (node) =>
      isFirst || holds(counts, term.topologyKey, node) || domainOf(node, term.topologyKey) === undefined,
  }));
}

/** The pod's own terms, and those of residents that match it. */
export function podAntiAffinity(incoming: IncomingPod, occupancy: Occupancy): Check[] {
  const { state } = occupancy;
  const { namespace } = incoming.pod;
  const checks = (incoming.constraints.podAntiAffinity ?? []).map((term): Check => {
    const keys = [term.topologyKey];
    const counts = occupancy.count(term, `anti-affinity ${namespace}`, () => ({
      scopes: namespacesOf(state, term, namespace),
      candidates: (scope) => podsSelectedIn(state, scope, term.selector),
      keysOf: (resident) => (ownTermMatches(state, term, namespace, resident) ? keys : noKeys),
    }));
    const passes = (node: NodeRecord): boolean => !holds(counts, term.topologyKey, node);
    return { filter, reason: reason('unfit_pod_anti_affinity', paramsOf(term)), passes };
  });
  // Replicas that avoid each other would otherwise give both reasons for every node.
  const own = [...checks];
  for (const counts of repulsions(incoming, occupancy)) {
    for (const topologyKey of counts.keys()) {
      const passes = (node: NodeRecord): boolean =>
        !holds(counts, topologyKey, node) || !passesAll(own, node);
      checks.push({ filter, reason: reason('unfit_repelled', { topologyKey }), passes });
    }
  }
  return checks;
}

/** The topology keys under which a resident's anti-affinity keeps the pod away. */
function keysRepelling(state: ClusterState, resident: PodRecord, pod: PodRecord): readonly string[] {
  const terms: Terms | undefined = resident.spec.constraints?.podAntiAffinity;
  if (!terms?.some((term) => termMatches(state, term, resident.namespace, pod))) return noKeys;
  return terms
    .filter((term) => termMatches(state, term, resident.namespace, pod))
    .map((term) => term.topologyKey);
}

function repulsions({ pod }: IncomingPod, occupancy: Occupancy): DomainCounts[] {
  const { state } = occupancy;
  return [pod.namespace, null].flatMap((namespace) => {
    const wide = namespace === null;
    const scope = repellingScopeOf(namespace);
    const groups = repellersAmong(wide ? state.podsRepellingWidely() : state.podsIn(namespace));
    if (groups.length === 0 && !occupancy.hasMovesIn(scope)) return [];
    return occupancy.count(pod, scope, () => {
      const keysOf = (resident: PodRecord): readonly string[] => keysRepelling(state, resident, pod);
      const counts = ([first]: readonly [PodRecord, ...PodRecord[]]): boolean =>
        repelsWidely(first) === wide && keysOf(first).length > 0;
      return { scopes: [scope], candidates: () => groups.filter(counts).flat(), keysOf };
    });
  });
}

/** In groups of one namespace that share their terms, so that each group is matched once. */
function repellersAmong(pods: readonly PodRecord[]): readonly (readonly [PodRecord, ...PodRecord[]])[] {
  return kept(repellersByPods, pods, () => {
    const repellers = pods.filter(({ spec }) => spec.constraints?.podAntiAffinity);
    return [...groupBy(repellers, ({ spec }) => spec.constraints?.podAntiAffinity).values()].flatMap(
      (alike) => [...groupBy(alike, ({ namespace }) => namespace).values()],
    );
  });
}

function holds(counts: DomainCounts, topologyKey: string, node: NodeRecord): boolean {
  const domain = domainOf(node, topologyKey);
  return domain !== undefined && counts.get(topologyKey)?.has(domain) === true;
}

function paramsOf({ topologyKey, selector }: PodAffinityTerm): Reason['params'] {
  const requirements = selector ? [...new Set(requirementsIn(selector).map(formatRequirement))] : [];
  return { topologyKey, selector: requirements.join(',') || '{}' };
}
