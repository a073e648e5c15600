import { mayProposeTolerating } from '../diagnosis/fixes';
import { groupBy } from '../group-by';
import type { ClusterState, NodeRecord, Taint, Workload } from '../model';
import { type LastingCheck, passesAll } from '../occupancy/check';
import { candidateRegion, lastingChecks } from '../occupancy/filters/checks';
import { doubtsAbout } from '../occupancy/filters/doubts';
import { fromTemplate, type IncomingPod, nextPodOf } from '../occupancy/incoming-pod';
import { regionWhere } from '../occupancy/region';
import { isSelected, evaluatePlacement, passesTaintsAndCordon } from '../placement/evaluate-placement';
import { taintsAndCordonKey, type Nodes } from '../placement/node-classes';
import { isDaemonSet } from '../placement/profile';
import { classOf } from '../placement/workload-classes';
import { lastingTaints } from '../platforms/known-taints';
import { guardsSystem, isControlPlane, isFargate } from '../platforms/node-roles';
import { unseenAutoscaler } from '../pools/autoscalers';
import { fitsSomeNewNode, newNodesFor } from '../pools/could-grow';
import { reason } from '../reason';
import { causeOf, type Draft, draft, keysOf, listTaints, sentences, taintTexts } from './draft';
import { tolerationsFor } from './placement-rules';

interface Outcome {
  readonly draft?: Draft | undefined;
  /** A node that takes the workload. While it is unchanged, no other node matters. */
  readonly home?: NodeRecord;
}

interface Evaluated extends Outcome {
  readonly basis: readonly unknown[];
  readonly nodes: Nodes;
}

/** Evaluating 7,500 workloads again after each change of a node would hold a page up for 0.2 s. */
const evaluated = new WeakMap<Workload, Evaluated>();
const volumeKinds = ['PersistentVolumeClaim', 'PersistentVolume', 'StorageClass'] as const;

/** Whether no node, and no pool that could grow, will ever take the workload's pods as things stand. */
export function runsNowhere(state: ClusterState, workload: Workload): boolean {
  return nowhereDraft(state, workload)?.rule === 'unschedulable';
}

/** It reads no pod but what `Workload.injected` holds, so it is kept until its node, pools or volumes change. */
export function nowhereDraft(state: ClusterState, workload: Workload): Draft | undefined {
  // The kubelet runs a static pod whatever the taints.
  if (workload.idle || workload.mirror || state.unreadable.includes('Node')) return undefined;
  const hasVolumes =
    workload.spec.constraints?.volumes ?? workload.controller?.statefulSet?.claimTemplates[0];
  const basis = [
    classOf(state, workload),
    state.pools,
    state.unreadable,
    unseenAutoscaler(state)?.params.autoscaler,
    ...(hasVolumes ? volumeKinds.map((kind) => state.all(kind)) : []),
  ];
  const last = evaluated.get(workload);
  if (last?.basis.every((part, at) => part === basis[at])) {
    if (last.nodes === state.nodes) return last.draft;
    if (last.home && state.node(last.home.name) === last.home) {
      evaluated.set(workload, { ...last, nodes: state.nodes });
      return undefined;
    }
  }
  const outcome = outcomeForWorkload(state, workload);
  evaluated.set(workload, { ...outcome, basis, nodes: state.nodes });
  return outcome.draft;
}

/** A StatefulSet's ordinals have volumes of their own, and one that has a node is enough. */
function outcomeForWorkload(state: ClusterState, workload: Workload): Outcome {
  const { controller } = workload;
  const set = controller?.statefulSet;
  const ordinals = set?.claimTemplates.length ? (controller?.replicas ?? 1) : 1;
  let first: Draft | undefined;
  for (let at = 0; at < ordinals; at++) {
    const incoming = controller
      ? fromTemplate(state, workload, { ordinal: set && set.firstOrdinal + at })
      : nextPodOf(state, workload);
    const lasting = checksFor(state, workload, incoming);
    const home = candidateRegion(incoming, state, lasting).nodes.find((node) => passesAll(lasting, node));
    const found = home ? undefined : draftForPod(state, workload, incoming, lasting);
    if (!found) return { home };
    first ??= found;
  }
  return { draft: first };
}

/** One pod's volumes say nothing of an operator's other pods, and a bound pod without an owner has its node. */
function isPlaced({ specSource, kind, spec }: Workload): boolean {
  return specSource === 'pod' && (kind !== 'Pod' || spec.nodeName !== null);
}

function checksFor(state: ClusterState, workload: Workload, incoming: IncomingPod): LastingCheck[] {
  if (isPlaced(workload)) return [];
  // A claim is unbound for a moment whenever one is made. If that lasts, its pod is found to be Pending.
  return lastingChecks(incoming, state).filter((check) => check.reason.code !== 'unfit_claim_unbound');
}

/** For a pod that no present node takes. */
function draftForPod(
  state: ClusterState,
  workload: Workload,
  incoming: IncomingPod,
  lasting: readonly LastingCheck[],
): Draft | undefined {
  const { profile } = incoming;
  const daemon = isDaemonSet(workload);
  const suits = (node: NodeRecord): boolean => passesAll(lasting, node);
  const newNodes = daemon ? [] : newNodesFor(state, incoming, lasting);
  if (
    newNodes.some((each) => each.suits && passesTaintsAndCordon(profile, each.node)) ||
    doubtsAbout(state, incoming).some(({ mayOpen }) => mayOpen)
  )
    return undefined;

  const selected = regionWhere(
    state.nodes,
    profile,
    () => true,
    (node) => isSelected(profile, node),
  ).nodes;
  if (!daemon && selected.some(isFargate)) return undefined;
  // A DaemonSet for hardware that the cluster lacks is doing as it should.
  const creates = selected.some((node) => passesTaintsAndCordon(profile, node));
  if (daemon && creates) return unsuited(state, incoming, selected, lasting);
  if (daemon || (isPlaced(workload) && workload.kind === 'Pod'))
    return heldByTaints(state, workload, incoming, selected);
  const closed = [...selected.filter(suits), ...newNodes.flatMap((each) => (each.suits ? [each.node] : []))];
  const { nodeSelector, requiredAffinity } = profile.selection;
  const chosen = closed.length > 0 && (Object.keys(nodeSelector).length > 0 || requiredAffinity !== null);
  const autoscaler = !chosen && fitsSomeNewNode(incoming, lasting) ? unseenAutoscaler(state) : null;
  if (autoscaler)
    return draft('awaits-autoscaler', {
      ...sentences('awaits_autoscaler', autoscaler.params),
      keys: [],
      causes: [causeOf(autoscaler)],
    });
  return closed.length > 0
    ? heldByTaints(state, workload, incoming, closed)
    : unsuited(state, incoming, [...selected, ...newNodes.map(({ node }) => node)], lasting);
}

function heldByTaints(
  state: ClusterState,
  workload: Workload,
  { profile }: IncomingPod,
  closed: Nodes,
): Draft | undefined {
  const [nearest] = [
    ...groupBy(closed, (node) => `${String(isControlPlane(node))} ${taintsAndCordonKey(node)}`).values(),
  ]
    .map(([node, ...others]) => {
      const { blockers } = evaluatePlacement(profile, node);
      const taints = blockers.flatMap(({ taint }) => taint ?? []);
      const lasting = lastingTaints({ taints });
      const proposed = mayProposeTolerating(workload, node);
      const cures = lasting.length === blockers.length;
      const distance =
        lasting.length + (cures ? 0 : 0.5) + (lasting.some(guardsSystem) ? 100 : 0) + (proposed ? 0 : 1000);
      return { taints, lasting, proposed, cures, distance, count: others.length + 1 };
    })
    .sort((a, b) => a.distance - b.distance || b.count - a.count);
  if (!nearest) return undefined;
  const { taints, lasting, proposed, cures, count } = nearest;
  if (lasting.length === 0) {
    // A daemon has no work on a node that is down.
    if (isDaemonSet(workload) || (workload.spec.nodeName !== null && taints.length === 0)) return undefined;
    return draft('unschedulable', {
      ...sentences('unavailable', { taints: listTaints(taints) || 'cordon', count }),
      keys: keysOf(taints),
      causes: taints.length > 0 ? taintTexts(taints) : ['cordon'],
    });
  }
  const found = {
    ...sentences('unschedulable', { taints: listTaints(lasting), count }),
    keys: keysOf(lasting),
    causes: taintTexts(lasting),
  };
  if (!proposed)
    return draft('unschedulable', { ...found, remedy: reason('finding_unschedulable_control_plane_remedy') });
  if (!cures) return draft('unschedulable', { ...found, remedy: reason('finding_unavailable_remedy') });
  const edit = { add: tolerationsFor(lasting) };
  if (!mayBeForDevices(state, workload, lasting)) return draft('unschedulable', { ...found, edit });
  return draft('unschedulable', {
    ...found,
    edit,
    reason: reason('finding_unschedulable_device', found.reason.params),
  });
}

/** Whether ExtendedResourceToleration would let it in, where nothing shows that the plugin is off. */
function mayBeForDevices({ admission }: ClusterState, { spec }: Workload, taints: readonly Taint[]): boolean {
  return (
    admission.plugins.ExtendedResourceToleration.source === 'default' &&
    taints.every(({ key, effect }) => effect === 'NoSchedule' && Object.hasOwn(spec.requests, key))
  );
}

function unsuited(
  { nodes }: ClusterState,
  { profile }: IncomingPod,
  selected: Nodes,
  lasting: readonly LastingCheck[],
): Draft | undefined {
  const fewest = <Test extends { passes: (node: NodeRecord) => boolean }>(
    tests: readonly Test[],
    among: Nodes,
  ): Test | undefined =>
    tests
      .map((test) => ({ test, count: among.filter(test.passes).length }))
      .filter(({ count }) => count < among.length)
      .sort((a, b) => a.count - b.count)[0]?.test;
  const open = selected.filter((node) => passesTaintsAndCordon(profile, node));
  const cause =
    selected.length > 0
      ? (fewest(lasting, open.length > 0 ? open : selected)?.reason ?? reason('unfit_pool_limits'))
      : fewest(profile.tests, nodes)?.blocker.reason;
  if (!cause) return undefined;
  return draft('unschedulable', {
    ...sentences('unsuited', { causeCode: cause.code, ...cause.params }),
    keys: [],
    causes: [causeOf(cause)],
  });
}
