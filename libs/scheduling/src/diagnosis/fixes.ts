import { groupBy } from '../group-by';
import { makerOf } from '../impact/replacement';
import { Transition } from '../impact/transition';
import type {
  ClusterState,
  NodeRecord,
  PlacementSpec,
  PodConstraints,
  PodRecord,
  Reason,
  Taint,
  Toleration,
  Workload,
} from '../model';
import { statesCapacity } from '../occupancy/capacity';
import { amountsOf, freeOn, nodeResourcesFit } from '../occupancy/filters/node-resources-fit';
import { type IncomingPod, replacementOf } from '../occupancy/incoming-pod';
import { Occupancy } from '../occupancy/occupancy';
import { openRegion } from '../occupancy/region';
import { isSelected } from '../placement/evaluate-placement';
import { formatTerm, hostnameLabel } from '../placement/selection';
import { classOf } from '../placement/workload-classes';
import { isDedicated, knownTaint } from '../platforms/known-taints';
import { guardsSystem, isControlPlane, isFargate } from '../platforms/node-roles';
import { newNodesFor } from '../pools/could-grow';
import { reason } from '../reason';
import { amountOf, formatAmount } from '../resources/quantity';
import { formatTaint } from '../taints/taint';
import { tolerationOf } from '../tolerations/match';
import { Trial } from './current-fit';
import type { ClosedNode, ProvenFix } from './diagnosis-model';

const mostFixes = 4;

/** A pod belongs neither on a control plane nor on a node that lacks a device that it asks for. */
export function mayProposeTolerating({ spec }: Workload, node: NodeRecord): boolean {
  const lacks = ([name, amount]: [string, number]): boolean =>
    name.includes('/') && amountOf(node.allocatable, name) < amount;
  return !isControlPlane(node) && !(statesCapacity(node) && Object.entries(spec.requests).some(lacks));
}

/** It is being worked on or is sick, rather than kept for others. */
export function isOutOfService({ taints, cordoned }: ClosedNode): boolean {
  return cordoned || !taints.some(isDedicated);
}

/** Each is tried on the cluster as it is, and kept only if the pod then has a node. */
export function fixesFor(trial: Trial, pod: PodRecord, closed: readonly ClosedNode[]): ProvenFix[] {
  const { state, incoming } = trial;
  const tried = (why: Reason, changed: IncomingPod, tolerations: readonly Toleration[] = []): ProvenFix[] => {
    const nodeCount = new Trial(state, changed).nodes().filter((node) => !isControlPlane(node)).length;
    return nodeCount > 0 ? [{ reason: why, nodeCount, tolerations }] : [];
  };
  const reachable = closed.filter(({ node }) => !isControlPlane(node));
  const tolerating = taintSetsAmong(reachable.filter((each) => !guardsOtherDevice(each, pod))).flatMap(
    (taints) => {
      const tolerations = taints.map(tolerationOf);
      const changed = withSpec(state, incoming, {
        tolerations: [...incoming.pod.spec.tolerations, ...tolerations],
      });
      return tried(
        reason('fix_tolerate', { taints: taints.map(formatTaint).join(', ') }),
        changed,
        tolerations,
      );
    },
  );
  const mending = mendingOf(reachable.filter(isOutOfService));
  const own = [...changesOfSpec(trial)].flatMap(([why, changed]) => tried(why, changed));
  const maker =
    pod.owner && pod.owner.kind !== 'DaemonSet'
      ? makerOf(new Transition(state, { nodes: [], workloads: [] }), pod)
      : undefined;
  const renewing = maker?.controller ? tried(reason('fix_delete_pod'), replacementOf(state, maker, pod)) : [];
  // Another team's pool is the last resort for a pod that has nodes of its own, and merely finds them full.
  const hasOwnNodes = openRegion(state.nodes, incoming.profile).nodes.some((node) =>
    trial.lasting.every(({ passes, reason: { code } }) => code === 'unfit_node_too_small' || passes(node)),
  );
  return [
    ...renewing,
    ...mending,
    ...(hasOwnNodes ? [...own, ...tolerating] : [...tolerating, ...own]),
    ...anotherNodeFor(trial),
  ].slice(0, mostFixes);
}

function guardsOtherDevice({ node, taints }: ClosedNode, { spec }: PodRecord): boolean {
  return taints.some(({ key }) => Object.hasOwn(node.allocatable, key) && !Object.hasOwn(spec.requests, key));
}

/** A cordoned node can also have a taint that somebody set on purpose, and that is then named. */
function mendingOf(ailing: readonly ClosedNode[]): ProvenFix[] {
  const plain = ailing.filter(({ taints }) => !taints.some(isDedicated));
  const [first] = plain.length > 0 ? plain : ailing;
  if (!first) return [];
  const [node, taints] = [first.node.name, first.taints.filter(isDedicated).map(formatTaint).join(', ')];
  const why = taints
    ? reason('fix_return_tainted_node', { node, taints })
    : reason('fix_return_nodes', { count: plain.length, node });
  return [{ reason: why, nodeCount: Math.max(plain.length, 1), tolerations: [] }];
}

/** Tries an empty twin of a node that the pod may use. */
function anotherNodeFor(trial: Trial): ProvenFix[] {
  const { state, incoming } = trial;
  const name = 'another node';
  const model = openRegion(state.nodes, incoming.profile).nodes.find((node) => {
    const twin = { ...node, name, labels: { ...node.labels, [hostnameLabel]: name } };
    return !isControlPlane(node) && isSelected(incoming.profile, twin) && trial.passes(twin);
  });
  return model
    ? [{ reason: reason('fix_add_node', { node: model.name }), nodeCount: 1, tolerations: [] }]
    : [];
}

/** The fewest taints first, and the system's own nodes last. */
function taintSetsAmong(closed: readonly ClosedNode[]): (readonly Taint[])[] {
  const mayTolerate = (taint: Taint): boolean => isDedicated(taint) && !knownTaint(taint)?.startup;
  const lasting = closed.filter(
    ({ node, taints, cordoned }) => !cordoned && !isFargate(node) && taints.every(mayTolerate),
  );
  const distance = ({ taints }: ClosedNode): number => taints.length + (taints.some(guardsSystem) ? 100 : 0);
  return [...groupBy(lasting, ({ taints }) => taints.map(formatTaint).join()).values()]
    .sort((a, b) => distance(a[0]) - distance(b[0]) || b.length - a.length)
    .slice(0, 2)
    .map(([{ taints }]) => taints);
}

/** The mildest first. */
function* changesOfSpec(trial: Trial): Generator<[Reason, IncomingPod]> {
  const { state, incoming } = trial;
  const { constraints, pod } = incoming;
  const { spread, podAffinity, podAntiAffinity, hostPorts, schedulingGates } = constraints;
  const constrained = (changes: PodConstraints): IncomingPod =>
    withSpec(state, incoming, { constraints: { ...constraints, ...changes } });
  if (schedulingGates)
    yield [
      reason('fix_remove_gates', { gates: schedulingGates.join(', ') }),
      constrained({ schedulingGates: undefined }),
    ];
  if (spread?.some(({ honorsTaints }) => !honorsTaints))
    yield [
      reason('fix_spread_honor_taints'),
      constrained({ spread: spread.map((each) => ({ ...each, honorsTaints: true })) }),
    ];
  const requests = requestsThatFit(trial);
  if (requests) {
    const amounts = Object.entries(requests).map(([name, amount]) => `${name} ${formatAmount(name, amount)}`);
    yield [
      reason('fix_lower_requests', { requests: amounts.join(', ') }),
      withSpec(state, incoming, { requests: { ...pod.spec.requests, ...requests } }),
    ];
  }
  if (spread) yield [reason('fix_spread_anyway'), constrained({ spread: undefined })];
  if (podAntiAffinity)
    yield [reason('fix_prefer_anti_affinity'), constrained({ podAntiAffinity: undefined })];
  if (podAffinity) yield [reason('fix_prefer_affinity'), constrained({ podAffinity: undefined })];
  if (hostPorts) yield [reason('fix_drop_host_ports'), constrained({ hostPorts: undefined })];
  // A daemon pod is made for one node, and a selector that names a pool with no node is no mistake.
  if (pod.owner?.kind === 'DaemonSet' || newNodesFor(state, incoming, trial.lasting).length > 0) return;
  // What admission added is not in the template, and would be added again.
  const written = state.controllerOf(pod)?.template ?? pod.spec;
  for (const [key, value] of Object.entries(written.nodeSelector)) {
    const nodeSelector = Object.fromEntries(
      Object.entries(pod.spec.nodeSelector).filter(([other]) => other !== key),
    );
    yield [
      reason('fix_drop_selector', { label: `${key}=${value}` }),
      withSpec(state, incoming, { nodeSelector }),
    ];
  }
  const terms = written.requiredAffinity?.map(formatTerm).join(' | ');
  if (terms !== undefined)
    yield [
      reason('fix_drop_node_affinity', { terms }),
      withSpec(state, incoming, { requiredAffinity: null }),
    ];
}

/** The CPU and memory that are free on the node that comes closest, where nothing else is in the way. */
function requestsThatFit(trial: Trial): Record<string, number> | undefined {
  const { state, incoming } = trial;
  const occupancy = new Occupancy(state);
  const grains: Readonly<Partial<Record<string, number>>> = { cpu: 10, memory: 1024 ** 2 };
  let best: { share: number; requests: Record<string, number> } | undefined;
  for (const node of openRegion(state.nodes, incoming.profile).nodes) {
    if (isControlPlane(node) || trial.failuresOn(node).some(({ filter }) => filter !== nodeResourcesFit))
      continue;
    const requests: Record<string, number> = {};
    let share = 1;
    for (const [name, amount] of amountsOf(incoming)) {
      const [free, grain] = [freeOn(occupancy, node, name), grains[name]];
      if (free >= amount) continue;
      requests[name] = grain ? Math.floor(free / grain) * grain : 0;
      share = Math.min(share, (requests[name] ?? 0) / amount);
    }
    if (share < 1 && share > (best?.share ?? 0)) best = { share, requests };
  }
  return best?.requests;
}

function withSpec(state: ClusterState, incoming: IncomingPod, changes: Partial<PlacementSpec>): IncomingPod {
  const spec = { ...incoming.pod.spec, ...changes };
  const maker = { ...incoming.maker, spec };
  return {
    maker,
    profile: classOf(state, maker),
    pod: { ...incoming.pod, spec },
    constraints: spec.constraints ?? {},
  };
}
