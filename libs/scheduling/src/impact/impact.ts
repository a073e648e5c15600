import { groupBy } from '../group-by';
import { kept } from '../kept';
import { type ClusterState, type PodRecord, type Reason, type RecordKind, supportingKinds } from '../model';
import { reason } from '../reason';
import { Forks } from '../simulation/forks';
import type { Moves } from '../state/moved-pods';
import { atOnce, type Steps } from '../steps';
import { compareText } from '../subject';
import { formatTaint } from '../taints/taint';
import { budgetsExceeded, drawsOn } from './budgets';
import { type Deletion, podOutcomes } from './deletions';
import { exposedToDescheduler } from './descheduler';
import { isMovedByDrain } from './drain';
import { type Casualty, casualtiesOf } from './fates';
import { flowsOf } from './flows';
import {
  type ClusterEdit,
  type ClusterImpact,
  type PodEviction,
  type PodFate,
  podFates,
  type PodOnNode,
} from './impact-model';
import { roomOfPools } from './pool-room';
import { reachImpact } from './reach';
import { repeatedEvictions } from './repeated-evictions';
import { groupOf, podOnNode } from './replacement';
import { placeReplacements, type Replacements } from './replacements';
import { rolledPods, withoutSurge } from './rollout';
import { shiftsOf } from './shifts';
import { Transition } from './transition';
import { workloadLists } from './workload-outcomes';

/** What the edit will do. Pods that a rollout merely replaces are not evictions. */
export function assessImpact(state: ClusterState, edit: ClusterEdit): ClusterImpact {
  return atOnce(impactSteps(state, edit));
}

export function* impactSteps(state: ClusterState, edit: ClusterEdit): Steps<ClusterImpact> {
  const { impact, replacements } = yield* simulateEdit(state, edit);
  const { casualties, preempted, landings, occupancy } = replacements;
  const journeys = [...casualties, ...preempted].map(({ pod, node, workload, fate }) => {
    const returnsInPlace = fate === 'replaced' && pod.owner?.kind === 'DaemonSet';
    return { workload, fate, from: node, to: returnsInPlace ? node : state.node(landings.get(pod) ?? '') };
  });
  // The simulation frees the room of every old pod, but a rollout that stops keeps them.
  for (const { pod, node, cause, fate } of casualties) {
    const home = cause === 'rollout' && fate !== 'replaced' && occupancy.state.node(node.name);
    if (home) occupancy.add(pod, home);
  }
  return {
    ...impact,
    flows: yield* flowsOf(state, journeys, impact.pending),
    room: yield* roomOfPools(new Forks(state, []).atWorst(), occupancy),
  };
}

/** A pod whose replacement finds no node is left out of the moves, as if it had waited for its own to come back. */
export function* impactWithMoves(
  state: ClusterState,
  edit: ClusterEdit,
): Steps<{ impact: ClusterImpact; moves: Moves }> {
  const { impact, replacements } = yield* simulateEdit(state, edit);
  const ended = replacements.casualties
    .filter(({ cause, needsNode }) => cause !== 'rollout' && !needsNode)
    .map(({ pod }) => [pod, null] as const);
  return { impact, moves: new Map<PodRecord, string | null>([...ended, ...replacements.landings]) };
}

function* simulateEdit(
  state: ClusterState,
  edit: ClusterEdit,
): Steps<{ impact: ClusterImpact; replacements: Replacements }> {
  const transition = new Transition(state, edit);
  const draining = edit.strategy === 'drain';
  const { deletions, rescued } = yield* podOutcomes(transition);
  const asDrained = (deletion: Deletion): Deletion =>
    isMovedByDrain(transition, deletion) ? { ...deletion, cause: 'drain', afterSeconds: 0 } : deletion;
  const leaving = yield* casualtiesOf(transition, [
    ...(draining ? deletions.map(asDrained) : deletions),
    ...rolledPods(transition, deletions),
  ]);
  const replacements = yield* placeReplacements(transition, withoutSurge(transition, leaving));
  const casualties = replacements.casualties.filter(({ cause }) => cause !== 'rollout');
  const podsWhere = (drained: boolean): PodRecord[] =>
    casualties.filter(({ cause }) => (cause === 'drain') === drained).map(({ pod }) => pod);
  const drained = yield* drawsOn(state, podsWhere(true));
  const deleted = yield* drawsOn(state, podsWhere(false));
  const staysAway = new Set(casualties.filter(({ fate }) => neverReady.has(fate)).map(({ pod }) => pod));
  const lists = yield* workloadLists(state, replacements, { drained, deleted }, edit.paced ?? false);
  const targets = shiftsOf(
    transition,
    state.nodes.filter(({ name }) => transition.nodes.has(name) || transition.lost.has(name)),
  );
  const reach = yield* reachImpact(transition, targets, casualties);
  const evictions = yield* worstFirst(casualties);
  const named = (pod: PodRecord): PodOnNode => podOnNode(pod, state.workloadOf(pod));
  const mayBeDescheduled = exposedToDescheduler(transition, deletions);
  const unjudged = lists.notJudged.reduce((sum, { pods }) => sum + pods, 0);
  const unknown = [
    ...unreadKinds(state),
    ...(unjudged > 0 ? [reason('impact_not_judged', { count: unjudged })] : []),
    ...(mayBeDescheduled.length > 0
      ? [reason('impact_descheduler', { count: mayBeDescheduled.length })]
      : []),
  ];
  const impact = {
    complete: unknown.length === 0,
    unknown,
    evictions,
    ...lists,
    ...reach,
    mayBeDescheduled: mayBeDescheduled.map(named).sort(byPod),
    budgets: budgetsExceeded(deleted),
    waitsOn: budgetsExceeded(drained, (pod) => !staysAway.has(pod)),
    // A drain gives every target its holding taint before it moves the first pod.
    reEvicted: draining ? [] : repeatedEvictions(transition, targets, casualties),
    rescued: rescued.map(({ pod }) => named(pod)).sort(byPod),
  };
  return { impact, replacements };
}

const neverReady = new Set<PodFate>(['lost', 'job-fails', 'stuck-terminating', 'no-node', 'held-back']);

/**
 * The state once the edit has taken its course, as an overlay. The pods that it deletes are gone, and no
 * replacement is made up. A deleted pod without an owner is still listed as a workload, with nowhere to run.
 */
export function stateAfter(state: ClusterState, edit: ClusterEdit): ClusterState {
  const transition = new Transition(state, edit);
  const { after } = transition;
  const gone = new Set(atOnce(podOutcomes(transition)).deletions.map(({ pod }) => pod.uid));
  if (gone.size === 0) return after;
  const lists = new WeakMap<readonly PodRecord[], readonly PodRecord[]>();
  const remaining = (pods: readonly PodRecord[]): readonly PodRecord[] =>
    kept(lists, pods, () => pods.filter(({ uid }) => !gone.has(uid)));
  return {
    ...after,
    podCount: after.podCount - gone.size,
    podsOn: (name) => remaining(after.podsOn(name)),
    podsIn: (namespace) => remaining(after.podsIn(namespace)),
    podsOf: (workload) => remaining(after.podsOf(workload)),
    podsRepellingWidely: () => remaining(after.podsRepellingWidely()),
  };
}

/** A supporting kind is named only beside a replacement that needs it. */
export function unreadKinds({ unreadable, workloads }: ClusterState): Reason[] {
  const supporting: readonly RecordKind[] = supportingKinds;
  return unreadable.flatMap((kind) => {
    if (kind === 'Pod') return [reason('impact_pods_unreadable')];
    if (kind === 'PodDisruptionBudget') return [reason('impact_budgets_unreadable')];
    const unused = kind === 'RuntimeClass' && workloads.every(({ spec }) => spec.runtimeClassName === null);
    return unused || supporting.includes(kind) ? [] : [reason('impact_kind_unreadable', { kind })];
  });
}

/** With the spread first, V8 gives each its own hidden class, and a zone's preview holds others up 0.3 s longer. */
function evictionOfCasualty({ pod, workload, afterSeconds, cause, fate, taint }: Casualty): PodEviction {
  return {
    afterSeconds,
    group: groupOf(workload, pod),
    cause,
    fate,
    taint: taint ? formatTaint(taint) : '',
    ...podOnNode(pod, workload),
  };
}

/** Sorted in parts, since the loss of a zone can delete 50,000 pods. */
function* worstFirst(casualties: readonly Casualty[]): Steps<PodEviction[]> {
  const parts: [PodEviction, ...PodEviction[]][] = [];
  for (const ofFate of groupBy(casualties, ({ fate }) => fate).values()) {
    for (const atTime of groupBy(ofFate, ({ afterSeconds }) => afterSeconds).values()) {
      for (const [first, ...others] of groupBy(atTime, ({ pod }) => pod.namespace).values()) {
        const part: [PodEviction, ...PodEviction[]] = [
          evictionOfCasualty(first),
          ...others.map(evictionOfCasualty),
        ];
        parts.push(part.sort(byPod));
        yield;
      }
    }
  }
  const rank = ({ fate }: PodEviction): number => podFates.indexOf(fate);
  return parts.sort(([a], [b]) => rank(a) - rank(b) || a.afterSeconds - b.afterSeconds || byPod(a, b)).flat();
}

function byPod(a: PodOnNode, b: PodOnNode): number {
  return compareText(a.namespace, b.namespace) || compareText(a.pod, b.pod);
}
