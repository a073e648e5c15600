import { groupBy } from '../group-by';
import type { ClusterState, NodeRecord, PodRecord, Reason } from '../model';
import { type Check, passesAll } from '../occupancy/check';
import { mayPreempt, victimsOn } from '../occupancy/filters/default-preemption';
import { doubtsAbout, reasonsOf } from '../occupancy/filters/doubts';
import { isGated, schedulingGates } from '../occupancy/filters/scheduling-gates';
import { asIncoming } from '../occupancy/incoming-pod';
import { Occupancy } from '../occupancy/occupancy';
import { openRegion, regionWhere } from '../occupancy/region';
import { isSelected, evaluatePlacement, passesTaintsAndCordon } from '../placement/evaluate-placement';
import { matrixGroupsOf } from '../placement/node-groups';
import { isControlPlane } from '../platforms/node-roles';
import { growthProspects, poolsThatCouldTake } from '../pools/could-grow';
import { reason } from '../reason';
import { formatTaint } from '../taints/taint';
import { Trial } from './current-fit';
import type { ClosedNode, Diagnosis, GroupFit } from './diagnosis-model';
import { fixesFor, isOutOfService } from './fixes';

export function diagnose(state: ClusterState, pod: PodRecord): Diagnosis {
  const incoming = asIncoming(state, pod);
  const trial = new Trial(state, incoming);
  const doubts = doubtsAbout(state, incoming);
  const opaque = doubts.find(({ mayOpen }) => mayOpen);
  const fitting = trial.nodes().length;
  const closedNodes = opaque || fitting > 0 ? [] : closedNodesOf(trial);
  const fixes = opaque || fitting > 0 ? [] : fixesFor(trial, pod, closedNodes);
  const suitable = new Set(closedNodes.map(({ node }) => node));
  const why = (): Reason => {
    if (opaque) return opaque.reason;
    if (fitting > 0)
      return reason(doubts.length > 0 ? 'pending_unjudged' : 'pending_fits_now', { count: fitting });
    return fixes[0]?.reason.code === 'fix_delete_pod'
      ? reason('pending_outdated')
      : whyNoNode(trial, closedNodes);
  };
  return {
    why: why(),
    groups: matrixGroupsOf(state)
      .map((group) => trial.inGroup(group))
      .sort(
        (a, b) =>
          distance(a, suitable) - distance(b, suitable) || b.group.nodes.length - a.group.nodes.length,
      ),
    schedulerMessage: pod.details?.schedulerMessage ?? null,
    fixes,
    closedNodes,
    prospects:
      opaque || fitting > 0
        ? []
        : [...preemptionProspects(trial), ...growthProspects(trial.occupancy, incoming, trial.lasting)],
    notJudged: reasonsOf(doubts),
  };
}

export function closedNodesOf(trial: Trial): ClosedNode[] {
  const { profile } = trial.incoming;
  const { nodes } = regionWhere(
    trial.state.nodes,
    profile,
    (node) => !passesTaintsAndCordon(profile, node),
    (node) => isSelected(profile, node),
  );
  return nodes
    .filter((node) => trial.passes(node))
    .map((node) => {
      const { blockers } = evaluatePlacement(profile, node);
      return {
        node,
        taints: blockers.flatMap(({ taint }) => taint ?? []),
        cordoned: blockers.some(({ type }) => type === 'cordon'),
      };
    });
}

/** For a pod that fits on no node. */
export function whyNoNode(trial: Trial, closed: readonly ClosedNode[]): Reason {
  const { state, incoming, lasting } = trial;
  const { profile } = incoming;
  if (state.nodes.length === 0) return reason('pending_no_nodes');
  const [everywhere] = [...schedulingGates(incoming), ...lasting.filter(({ terms }) => terms?.length === 0)];
  if (everywhere) return everywhere.reason;

  const open = openRegion(state.nodes, profile).nodes;
  const pools = poolsThatCouldTake(trial.occupancy, incoming, lasting);
  if (open.length === 0 && pools.length > 0)
    return reason('pending_awaits_pool', { pools: pools.join(', ') });
  const suitable = open.filter((node) => passesAll(lasting, node));
  const wanted = closed.filter(({ node }) => !isControlPlane(node));
  const passing = wanted.some(isOutOfService);
  if (open.length === 0) {
    if (!state.nodes.some((node) => isSelected(profile, node))) return reason('pending_not_selected');
    return reason(passing ? 'pending_blocked_for_now' : 'pending_blocked');
  }
  const [cause] = [
    ...groupBy(
      (suitable.length > 0 ? suitable : open).flatMap((node) => trial.failuresOn(node)),
      (check: Check) => check,
    ),
  ]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([check]) => check.reason);
  const taints = [
    ...new Set((wanted.length > 0 ? wanted : closed).flatMap((each) => each.taints.map(formatTaint))),
  ]
    .sort()
    .slice(0, 3)
    .join(', ');
  const params = { count: open.length, causeCode: cause?.code ?? '', ...cause?.params };
  if (suitable.length === 0 && wanted.length > 0)
    return reason('pending_held_by_taint', { ...params, taints: taints || 'cordon' });
  const tainted = cause?.code === 'unfit_spread' && taints !== '';
  return tainted
    ? reason('pending_spread_counts_tainted', { ...params, taints })
    : reason('pending_unfit', params);
}

export function canPreempt({ state, incoming, lasting }: Trial): boolean {
  if (!mayPreempt(incoming) || isGated(incoming)) return false;
  const occupancy = new Occupancy(state);
  return openRegion(state.nodes, incoming.profile).nodes.some(
    (node) => passesAll(lasting, node) && victimsOn(incoming, occupancy, node),
  );
}

function preemptionProspects(trial: Trial): Reason[] {
  const node = trial.incoming.pod.details?.nominatedNode;
  if (node) return [reason('pending_nominated', { node })];
  return canPreempt(trial) ? [reason('pending_preempts')] : [];
}

/** `suitable` holds the nodes that only taints or a cordon close. */
function distance(
  { group, fitting, allowed, obstacles }: GroupFit,
  suitable: ReadonlySet<NodeRecord>,
): number {
  const { nodes } = group;
  if (fitting > 0) return 0;
  if (
    obstacles.some(
      ({ filter, nodeCount }) => /^Node(Affinity|Name)$/.test(filter) && nodeCount === nodes.length,
    )
  )
    return 1000;
  if (nodes.some(isControlPlane)) return 100;
  const lasting = obstacles.some(
    ({ filter, reason: { code } }) => filter.startsWith('Volume') || code === 'unfit_no_device',
  );
  if (allowed > 0 && !lasting) return 1;
  return nodes.some((node) => suitable.has(node)) ? 2 + obstacles.length / 10 : 10 + obstacles.length;
}
