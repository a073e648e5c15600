import type { ClusterState, NodeRecord, Taint, Workload } from '../model';
import { isNoExecute, passesTaintsAndCordon } from '../placement/evaluate-placement';
import { selectedAmong } from '../placement/open-nodes';
import type { Profile } from '../placement/profile';
import { classOf } from '../placement/workload-classes';
import { isFinished } from '../pod-facts';
import type { BoundPod } from '../simulation/batch';
import type { Steps } from '../steps';
import { formatTaint, sameTaintIdentity } from '../taints/taint';
import { applyTaintEdit } from '../taints/taint-edit';
import { evictionOf } from '../tolerations/eviction';
import { type Deletion, podOutcomes } from './deletions';
import type { ClusterEdit, Drain, PodOnNode } from './impact-model';
import { makerOf, podOnNode } from './replacement';
import { shiftsOf } from './shifts';
import { Transition } from './transition';

type Hold = Drain['fences'][number];

export function holdingTaintsOf(state: ClusterState, edit: ClusterEdit): Hold[] {
  const transition = new Transition(state, edit);
  return heldNodes(transition).map((node) => holdOf(node, transition.nodeAfter(node)));
}

/** What the `drain` strategy has to do for this edit, on the state as it is, with or without its holding taints. */
export function* drainSteps(state: ClusterState, edit: ClusterEdit): Steps<Drain> {
  const transition = new Transition(state, edit);
  const held = heldNodes(transition);
  const { deletions } = yield* podOutcomes(transition);
  const shifts = shiftsOf(transition, held);
  const verdicts = new Map<Profile, boolean>();

  const comesBack = (maker: Workload): boolean => {
    const profile = classOf(state, maker);
    const verdict =
      verdicts.get(profile) ??
      shifts.some(
        ({ before, after, nodes }) =>
          passesTaintsAndCordon(profile, withHoldingTaints(before, after)) &&
          evictionOf(after.taints, profile.tolerations, state.settings).afterSeconds !== null &&
          selectedAmong(nodes, profile).length > 0,
      );
    verdicts.set(profile, verdict);
    return verdict;
  };
  const blocks = ({ pod }: BoundPod): boolean => {
    if (isFinished(pod)) return false;
    const maker = makerOf(transition, pod);
    // Whoever made an ownerless pod would send the next one through the scheduler.
    return comesBack(pod.owner ? maker : { ...maker, spec: { ...maker.spec, nodeName: null } });
  };
  const named = ({ pod }: BoundPod): PodOnNode => podOnNode(pod, state.workloadOf(pod));
  const pods: PodOnNode[] = [];
  const blockers: PodOnNode[] = [];
  for (const deletion of deletions) {
    yield;
    if (!isMovedByDrain(transition, deletion)) continue;
    pods.push(named(deletion));
    if (blocks(deletion)) blockers.push(named(deletion));
  }
  return { fences: held.map((node) => holdOf(node, transition.nodeAfter(node))), pods, blockers };
}

function heldNodes(transition: Transition): NodeRecord[] {
  return [...transition.nodes.keys()]
    .flatMap((name) => transition.before.node(name) ?? [])
    .filter((node) => addedNoExecute(node, transition.nodeAfter(node)).length > 0);
}

/** Daemon pods have no other node to go to, and evicting a mirror pod stops nothing. */
export function isMovedByDrain(transition: Transition, { pod, node, cause }: Deletion): boolean {
  return (
    cause !== 'node-lost' &&
    !pod.terminating &&
    !pod.mirror &&
    pod.owner?.kind !== 'DaemonSet' &&
    addedNoExecute(node, transition.nodeAfter(node)).length > 0
  );
}

function addedNoExecute(before: NodeRecord, after: NodeRecord): Taint[] {
  return after.taints.filter((taint) => isNoExecute(taint) && !carries(before, taint));
}

function carries({ taints }: NodeRecord, taint: Taint): boolean {
  return taints.some((other) => formatTaint(other) === formatTaint(taint));
}

/** A node holds one NoSchedule taint for a key, so one that is there or asked for stands in for the twin. */
function holdOf(before: NodeRecord, after: NodeRecord): Hold {
  const asked: Taint[] = [];
  const temporary: Taint[] = [];
  for (const { key, value } of addedNoExecute(before, after)) {
    const twin = { key, ...(value ? { value } : {}), effect: 'NoSchedule' };
    const final = after.taints.find((taint) => sameTaintIdentity(taint, twin));
    if (final && !carries(before, final)) asked.push(final);
    else if (!before.taints.some((taint) => sameTaintIdentity(taint, twin))) temporary.push(twin);
  }
  return { node: before.name, taints: [...asked, ...temporary], temporary };
}

function withHoldingTaints(before: NodeRecord, after: NodeRecord): NodeRecord {
  const add = holdOf(before, after).taints;
  return { ...before, taints: applyTaintEdit(before.taints, { add, remove: [] }, { overwrite: true }) };
}
