import type { ClusterState, PodRecord, Reason } from '../model';
import { reason } from '../reason';
import { compareText } from '../subject';
import { formatTaint } from '../taints/taint';
import { budgetsExceeded } from './budgets';
import { type Deletion, podOutcomes } from './deletions';
import { isMovedByDrain } from './drain';
import { type Casualty, casualtiesOf } from './fates';
import {
  type ClusterEdit,
  type ClusterImpact,
  type PodEviction,
  podFates,
  type PodOnNode,
} from './impact-model';
import { Openings } from './openings';
import { reachImpact } from './reach';
import { repeatedEvictions } from './repeated-evictions';
import { groupOf, podOnNode } from './replacement';
import { capacityEstimates } from './replacement-room';
import { shiftsOf } from './shifts';
import { Transition } from './transition';

/** What the edit will do. Pods that a rollout merely replaces are not evictions. */
export function impactOf(state: ClusterState, edit: ClusterEdit): ClusterImpact {
  const transition = new Transition(state, edit);
  const draining = edit.strategy === 'drain';
  const { deletions, rescued } = podOutcomes(transition);
  const asDrained = (deletion: Deletion): Deletion =>
    isMovedByDrain(transition, deletion) ? { ...deletion, cause: 'drain', afterSeconds: 0 } : deletion;
  const openings = new Openings(transition.after);
  const casualties = casualtiesOf(transition, draining ? deletions.map(asDrained) : deletions, openings);
  const podsWhere = (drained: boolean): PodRecord[] =>
    casualties.filter(({ cause }) => (cause === 'drain') === drained).map(({ pod }) => pod);
  const targets = shiftsOf(
    transition,
    state.nodes.filter(({ name }) => transition.nodes.has(name)),
  );
  const unknown = unknownsOf(state);
  return {
    complete: unknown.length === 0,
    unknown,
    evictions: casualties.map(evictionOfCasualty).sort(worstFirst),
    ...reachImpact(transition, targets, casualties, openings),
    budgets: budgetsExceeded(state, podsWhere(false)),
    waitsOn: budgetsExceeded(state, podsWhere(true)),
    capacity: capacityEstimates(state, casualties, openings),
    // A drain fences every target before it moves the first pod.
    reEvicted: draining ? [] : repeatedEvictions(transition, targets, casualties),
    rescued: rescued.map(({ pod }) => podOnNode(pod, state.workloadOf(pod))).sort(byPod),
  };
}

/**
 * The state once the edit has taken its course, as an overlay. The pods that it deletes are gone, and no
 * replacement is made up. A deleted pod without an owner is still listed as a workload, with nowhere to run.
 */
export function stateAfter(state: ClusterState, edit: ClusterEdit): ClusterState {
  const transition = new Transition(state, edit);
  const { after } = transition;
  const gone = new Set(podOutcomes(transition).deletions.map(({ pod }) => transition.podAfter(pod)));
  if (gone.size === 0) return after;
  return {
    ...after,
    podCount: after.podCount - gone.size,
    podsOn: (name) => after.podsOn(name).filter((pod) => !gone.has(pod)),
    podsOf: (workload) => after.podsOf(workload).filter((pod) => !gone.has(pod)),
  };
}

function unknownsOf({ unreadable, workloads }: ClusterState): Reason[] {
  return unreadable.flatMap((kind) => {
    if (kind === 'Pod') return [reason('impact_pods_unreadable')];
    if (kind === 'PodDisruptionBudget') return [reason('impact_budgets_unreadable')];
    const unused = kind === 'RuntimeClass' && workloads.every(({ spec }) => spec.runtimeClassName === null);
    return unused ? [] : [reason('impact_kind_unreadable', { kind })];
  });
}

function evictionOfCasualty({ pod, workload, afterSeconds, cause, fate, taint }: Casualty): PodEviction {
  const details = { afterSeconds, group: groupOf(workload, pod), cause, fate, taint: formatTaint(taint) };
  return Object.assign(podOnNode(pod, workload), details);
}

function worstFirst(a: PodEviction, b: PodEviction): number {
  const byFate = a.fate === b.fate ? 0 : podFates.indexOf(a.fate) - podFates.indexOf(b.fate);
  return byFate || a.afterSeconds - b.afterSeconds || byPod(a, b);
}

function byPod(a: PodOnNode, b: PodOnNode): number {
  return compareText(a.namespace, b.namespace) || compareText(a.pod, b.pod);
}
