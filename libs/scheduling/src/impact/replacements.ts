import { groupBy } from '../group-by';
import { kept } from '../kept';
import type { ClusterState, NodeRecord, PodRecord, Reason, Workload } from '../model';
import { doubtsAbout, reasonsOf } from '../occupancy/filters/doubts';
import { isGated } from '../occupancy/filters/scheduling-gates';
import { replacementOf } from '../occupancy/incoming-pod';
import type { Occupancy } from '../occupancy/occupancy';
import { evaluatePlacement } from '../placement/evaluate-placement';
import { isFinished, isRunning } from '../pod-facts';
import { growthProspects } from '../pools/could-grow';
import { reason } from '../reason';
import type { BoundPod, Demand } from '../simulation/batch';
import type { Range } from '../simulation/bounds';
import { type Outcome, simulate } from '../simulation/simulate';
import type { Steps } from '../steps';
import { subjectKey } from '../subject';
import { type Casualty, replacesPods } from './fates';
import type { PodFate } from './impact-model';
import { heldBack } from './ordinals';
import { makerOf } from './replacement';
import { stalledRollout } from './rollout';
import type { Transition } from './transition';

/** What the scheduler does with the replacements of one workload. */
export interface Scheduling extends Range {
  readonly workload: Workload;
  readonly replacements: number;
  readonly placedOn: readonly NodeRecord[];
  /** In the simulation. */
  readonly unplaced: number;
  /** Why some stay Pending, or may. */
  readonly reasons: readonly Reason[];
  /** An autoscaler, or whoever holds a scheduling gate, could still help. */
  readonly mayBeHelped: boolean;
  readonly unjudged: number;
  readonly doubts: readonly Reason[];
}

export type Departure = Pick<Casualty, 'pod' | 'node' | 'workload' | 'fate'> &
  Partial<Pick<Casualty, 'cause'>>;

export interface Replacements {
  /** With their final fates. */
  readonly casualties: readonly Casualty[];
  /** By the workload's key. It includes workloads that lose pods only to preemption. */
  readonly scheduling: ReadonlyMap<string, Scheduling>;
  readonly preempted: readonly Departure[];
  /** The name of the node on which the simulation put each pod's replacement, if it found one. */
  readonly landings: ReadonlyMap<PodRecord, string>;
  /** As the simulation left it. */
  readonly occupancy: Occupancy;
}

interface Need extends BoundPod {
  readonly workload: Workload;
  readonly maker: Workload;
}

/** Finds each replacement a node, in a cluster where the edited nodes still exist. */
export function* placeReplacements(
  transition: Transition,
  casualties: readonly Casualty[],
): Steps<Replacements> {
  const { before, after } = transition;
  const workloads = new Map<string, Workload>();
  const demandOf = (alike: readonly [Need, ...Need[]]): Demand => {
    const [{ workload, maker, pod }] = alike;
    const owner = subjectKey(workload);
    workloads.set(owner, workload);
    const incoming = replacementOf(after, maker, pod);
    const doubts = doubtsAbout(after, incoming);
    const inDoubt = !replacesPods(pod) || doubts.length > 0;
    return { incoming, count: alike.length, owner, doubts, inDoubt, predecessors: alike };
  };
  const demands: Demand[] = [];
  for (const alike of inBatches(casualties.filter(({ needsNode }) => needsNode))) {
    demands.push(demandOf(alike));
    yield;
  }
  const demandsFor = (victims: readonly BoundPod[]): Demand[] => {
    const needs = victims.filter(
      ({ pod }) => pod.owner && pod.owner.kind !== 'DaemonSet' && !pod.terminating,
    );
    return inBatches(
      needs.map(({ pod, node }) => ({
        pod,
        node,
        workload: before.workloadOf(pod),
        maker: makerOf(transition, pod),
      })),
    ).map(demandOf);
  };
  yield;
  // A daemon pod that comes straight back gives up no room.
  const deleted = casualties.filter(
    ({ pod, fate }) =>
      !isFinished(pod) && fate !== 'mirror' && (pod.owner?.kind !== 'DaemonSet' || fate !== 'replaced'),
  );
  const { outcomes, ranges, occupancy } = yield* simulate({ state: after, deleted, demands, demandsFor });

  const fates = new Map<PodRecord, PodFate>();
  const scheduling = new Map<string, Scheduling>();
  const rolled = new Set(casualties.filter(({ cause }) => cause === 'rollout').map(({ pod }) => pod));
  for (const [owner, own] of groupBy(outcomes, ({ batch }) => batch.owner)) {
    const stalled = own.length === 1 ? stalledRollout(own[0], occupancy, rolled) : null;
    const [workload, range] = [workloads.get(owner), stalled ?? ranges.get(owner)];
    if (workload && range)
      scheduling.set(owner, schedulingOf(occupancy, workload, stalled ? [stalled] : own, range, fates));
    yield;
  }
  const scheduled = casualties.map((casualty) => withFate(casualty, fates.get(casualty.pod)));
  yield;
  // A rollout takes one pod at a time, from the highest ordinal down.
  const held = yield* heldBack(
    before,
    scheduled.filter(({ cause }) => cause !== 'rollout'),
  );
  return {
    casualties: scheduled.map((casualty) => withFate(casualty, held.get(casualty.pod))),
    scheduling,
    occupancy,
    landings: new Map(
      outcomes.flatMap(({ batch, placedOn }) =>
        batch.predecessors.flatMap(({ pod }, at) =>
          placedOn[at] ? [[pod, placedOn[at].name] as const] : [],
        ),
      ),
    ),
    preempted: outcomes
      .flatMap(({ victims }) => victims.filter(({ pod }) => isRunning(pod)))
      .map(({ pod, node }) => ({
        pod,
        node,
        workload: before.workloadOf(pod),
        fate: fates.get(pod) ?? fateOfVictim(pod),
      })),
  };
}

function fateOfVictim(pod: PodRecord): PodFate {
  if (!pod.owner) return 'lost';
  if (pod.owner.kind === 'DaemonSet') return 'may-stay-pending';
  return replacesPods(pod) ? 'replaced' : 'up-to-owner';
}

function withFate(casualty: Casualty, fate: PodFate | undefined): Casualty {
  return fate ? { ...casualty, fate } : casualty;
}

/** Pods of one template are alike, but for a StatefulSet's claims. Without a template, each is as it is. */
function inBatches(needs: readonly Need[]): [Need, ...Need[]][] {
  const texts = new Map<object, string>();
  const textOf = (part: object): string => kept(texts, part, () => JSON.stringify(part));
  const [templated, own] = [true, false].map((has) =>
    needs.filter(({ maker }) => (maker.controller !== null) === has),
  );
  return [
    ...groupBy(templated ?? [], ({ maker, pod }) =>
      maker.controller?.statefulSet?.claimTemplates.length ? pod : maker,
    ).values(),
    ...groupBy(
      own ?? [],
      ({ workload, pod }) => subjectKey(workload) + textOf(pod.spec) + textOf(pod.labels),
    ).values(),
  ];
}

/** Also notes in `fates` each pod whose replacement is not sure of a node. */
function schedulingOf(
  occupancy: Occupancy,
  workload: Workload,
  outcomes: readonly Outcome[],
  range: Range,
  fates: Map<PodRecord, PodFate>,
): Scheduling {
  const { state } = occupancy;
  const reasons: Reason[] = [];
  const doubts: Reason[] = [];
  let { atLeast, atMost } = range;
  let [replacements, unplaced, unjudged, mayBeHelped] = [0, 0, 0, false];
  for (const outcome of outcomes) {
    const { incoming, lasting, count, predecessors, doubts: own } = outcome.batch;
    const opaque = own.some(({ mayOpen }) => mayOpen);
    const [least, most] = opaque ? [0, 0] : [outcome.atLeast, outcome.atMost];
    // A StatefulSet's pods keep their names, and nothing says which of them comes too late.
    const named = predecessors[0]?.pod.owner?.kind === 'StatefulSet' && most > 0 && least < count;
    predecessors.forEach(({ pod }, at) => {
      if (named) fates.set(pod, 'may-stay-pending');
      else if (at < most) fates.set(pod, at < least ? 'no-node' : 'may-stay-pending');
      else if (own.length > 0) fates.set(pod, 'not-judged');
    });
    replacements += count;
    if (own.length > 0 && least < count) {
      doubts.push(...reasonsOf(own));
      unjudged += count - least;
    }
    if (opaque) {
      atLeast = Math.max(0, atLeast - outcome.atMost);
      atMost -= outcome.atLeast;
    }
    if (most === 0) continue;
    unplaced += count - outcome.placedOn.length;
    const prospects = growthProspects(occupancy, incoming, lasting);
    mayBeHelped ||= prospects.length > 0 || isGated(incoming);
    reasons.push(...whyPending(state, outcome), ...prospects);
  }
  const distinct = (all: readonly Reason[]): Reason[] => reasonsOf(all.map((each) => ({ reason: each })));
  return {
    workload,
    replacements,
    placedOn: outcomes.flatMap(({ placedOn }) => placedOn),
    unplaced,
    atLeast,
    atMost: reasons.length > 0 ? atMost : 0,
    reasons: distinct(reasons),
    mayBeHelped,
    unjudged,
    doubts: distinct(doubts),
  };
}

function whyPending(
  state: ClusterState,
  { batch, obstacles, preempting, mayPreempt, atLeast, atMost }: Outcome,
): Reason[] {
  const reasons = [...obstacles];
  if (batch.region.nodes.length === 0) {
    const own = state.node(batch.predecessors[0]?.node.name ?? '');
    if (reasons.length === 0) reasons.push(reason('pending_no_node_left'));
    if (own)
      reasons.push(
        ...evaluatePlacement(batch.incoming.profile, own).blockers.map((blocker) => blocker.reason),
      );
  }
  if (preempting > 0) reasons.push(reason('pending_preempts'));
  else if (atLeast < atMost)
    reasons.push(reason(mayPreempt ? 'pending_may_preempt' : 'pending_depends_on_choices'));
  return reasons;
}
