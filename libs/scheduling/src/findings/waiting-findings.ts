import { Trial } from '../diagnosis/current-fit';
import { canPreempt, closedNodesOf, whyNoNode } from '../diagnosis/diagnose';
import { fixesFor } from '../diagnosis/fixes';
import { groupBy } from '../group-by';
import type { ClusterState, PodRecord, Workload } from '../model';
import { passesAll } from '../occupancy/check';
import { candidateRegion, occupancyChecks } from '../occupancy/filters/checks';
import { doubtsAbout } from '../occupancy/filters/doubts';
import { isGated } from '../occupancy/filters/scheduling-gates';
import { asIncoming, hasUnknownPriority, nextPodOf } from '../occupancy/incoming-pod';
import { isSelected } from '../placement/evaluate-placement';
import { isDaemonSet } from '../placement/profile';
import { holdsDeletedPods, isFargate } from '../platforms/node-roles';
import { isRunning, isWaiting } from '../pod-facts';
import { growthProspects } from '../pools/could-grow';
import { reason } from '../reason';
import { Forks } from '../simulation/forks';
import type { Steps } from '../steps';
import { compareText } from '../subject';
import { formatToleration } from '../taints/taint';
import { causeOf, draft, findingOn, keysOf, sentences } from './draft';
import type { Finding, FindingOptions } from './finding';
import { nowhereDraft } from './nowhere';

export const pendingAfterSeconds = 300;

/**
 * Pods that wait for a node or for their end, and workloads that find every node full.
 * @param held The UIDs of the nodes that are open in `state` only because a plan's hold has been lifted.
 */
export function* waitingFindings(
  state: ClusterState,
  options: FindingOptions,
  held: ReadonlySet<string>,
): Steps<Finding[]> {
  if (state.unreadable.includes('Pod') || state.unreadable.includes('Node')) return [];
  const { now, crowdedAfterSeconds = 0 } = options;
  // A file that gives no time describes what has come to stay.
  const isOlder = (time: string | null | undefined, seconds: number): boolean =>
    !time || seconds === 0 || now.getTime() - Date.parse(time) >= seconds * 1000;
  const byWorkload = (pods: readonly PodRecord[]): Map<Workload, [PodRecord, ...PodRecord[]]> =>
    groupBy(
      pods.toSorted((a, b) => compareText(a.createdAt ?? '', b.createdAt ?? '')),
      (pod) => state.workloadOf(pod),
    );
  const findings: Finding[] = [];

  const waiting = byWorkload(state.unboundPods().filter(isWaiting));
  for (const [workload, pods] of waiting) {
    const [oldest, ...others] = pods.filter(({ createdAt }) => isOlder(createdAt, pendingAfterSeconds));
    const trial = oldest && new Trial(state, asIncoming(state, oldest));
    if (trial && !waitsForHeldNode(trial, held))
      findings.push(pendingPod(trial, workload, oldest, others.length + 1));
    yield;
  }
  for (const workload of state.workloads) {
    yield;
    const oldest = waiting.get(workload)?.[0];
    if (wantsPodsNow(workload) && isOlder((oldest ?? workload).createdAt, crowdedAfterSeconds))
      findings.push(...crowdedOut(state, workload, oldest));
  }
  const ending = state.nodes
    .filter(holdsDeletedPods)
    .flatMap(({ name }) => state.podsOn(name))
    .filter(({ terminating, details }) => terminating && isOlder(details?.deletedAt, 1));
  return [
    ...findings,
    ...[...byWorkload(ending)].map(([workload, pods]) => stuckTerminating(workload, pods)),
  ];
}

function wantsPodsNow(workload: Workload): boolean {
  const { idle, mirror, controller } = workload;
  const suspended = controller?.kind === 'CronJob' || (controller?.kind === 'Job' && controller.paused);
  return !idle && !mirror && !suspended && !isDaemonSet(workload);
}

/** The plan shows such a pod itself, and its end is the cure. */
function waitsForHeldNode(trial: Trial, held: ReadonlySet<string>): boolean {
  if (held.size === 0) return false;
  const places = trial.nodes();
  return places.length > 0 && places.every(({ uid }) => held.has(uid));
}

function pendingPod(trial: Trial, workload: Workload, pod: PodRecord, count: number): Finding {
  const { state } = trial;
  const explained =
    !trial.fitsSomewhere() && !doubtsAbout(state, trial.incoming).some(({ mayOpen }) => mayOpen);
  const closed = explained ? closedNodesOf(trial) : [];
  const [fix] = explained ? fixesFor(trial, pod, closed) : [];
  const found = sentences('pending', { count, pod: pod.name });
  const why = explained ? whyNoNode(trial, closed) : undefined;
  return findingOn(
    workload,
    draft('pending-pod', {
      reason: found.reason,
      consequence: why ?? found.consequence,
      remedy: fix?.reason ?? found.remedy,
      keys: keysOf(fix?.tolerations ?? []),
      causes: [why ? causeOf(why) : 'unexplained', ...(fix?.tolerations ?? []).map(formatToleration)],
      ...(fix?.tolerations.length && { edit: { add: fix.tolerations } }),
    }),
  );
}

/** A workload that only lacks places for some of its replicas is not unschedulable. */
function crowdedOut(state: ClusterState, workload: Workload, pod: PodRecord | undefined): Finding[] {
  const pods = state.podsOf(workload);
  if (pods.some(isRunning) || nowhereDraft(state, workload)) return [];
  const incomings = pod
    ? pods.filter(isWaiting).map((each) => asIncoming(state, each))
    : [nextPodOf(state, workload)];
  const trials = [...groupBy(incomings, (incoming) => incoming.pod.spec).values()].map(
    ([incoming]) => new Trial(state, incoming),
  );
  const hasHope = (trial: Trial): boolean =>
    isGated(trial.incoming) ||
    trial.fitsSomewhere() ||
    fitsOncePodsHaveEnded(trial) ||
    hasUnknownPriority(state, trial.incoming) ||
    doubtsAbout(state, trial.incoming).some(({ mayOpen }) => mayOpen) ||
    growthProspects(trial.occupancy, trial.incoming, trial.lasting).length > 0 ||
    canPreempt(trial) ||
    state.nodes.some((node) => isFargate(node) && isSelected(trial.incoming.profile, node)) ||
    // What it must be near may be deployed along with it.
    (!pod && trial.incoming.constraints.podAffinity !== undefined);
  const [first] = trials;
  if (!first || trials.some(hasHope) || runsUnderAnotherName(state, workload)) return [];
  const why = whyNoNode(first, closedNodesOf(first));
  const found = {
    reason: reason('finding_crowded'),
    consequence: why,
    remedy: reason('finding_crowded_remedy'),
    keys: [],
    causes: [causeOf(why)],
  };
  return [findingOn(workload, draft('unschedulable', found))];
}

function fitsOncePodsHaveEnded({ state, incoming, lasting }: Trial): boolean {
  const checks = [...lasting, ...occupancyChecks(incoming, new Forks(state, []).atBest(-Infinity))];
  return candidateRegion(incoming, state, lasting).nodes.some((node) => passesAll(checks, node));
}

/** In a dump without ReplicaSets, a Deployment's pods stand apart from it. */
function runsUnderAnotherName(state: ClusterState, { kind, namespace, name }: Workload): boolean {
  const isOwn = (pod: PodRecord): boolean =>
    pod.owner?.kind === 'ReplicaSet' && pod.owner.name.startsWith(`${name}-`) && !state.controllerOf(pod);
  return kind === 'Deployment' && state.podsIn(namespace).some((pod) => isRunning(pod) && isOwn(pod));
}

function stuckTerminating(workload: Workload, pods: readonly [PodRecord, ...PodRecord[]]): Finding {
  const [{ name, nodeName, owner }] = pods;
  const params = { count: pods.length, pod: name, node: nodeName ?? '', owner: owner?.kind ?? '' };
  const causes = [...new Set(pods.flatMap((pod) => pod.nodeName ?? []))];
  return findingOn(
    workload,
    draft('stuck-terminating', { ...sentences('stuck_terminating', params), keys: [], causes }),
  );
}
