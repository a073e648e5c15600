import { groupBy } from '../group-by';
import type { ClusterState } from '../model';
import { reasonsNotToJudge } from '../occupancy/filters/doubts';
import { asIncoming } from '../occupancy/incoming-pod';
import type { Occupancy } from '../occupancy/occupancy';
import { isWaiting } from '../pod-facts';
import type { Steps } from '../steps';
import { type Batch, batchOf, type BoundPod, type Demand } from './batch';
import { boundsOf, type Range } from './bounds';
import { Forks } from './forks';
import { Rehearsal, type Run } from './rehearsal';

export interface Outcome extends Run, Range {
  readonly batch: Batch;
  readonly mayPreempt: boolean;
}

export interface Simulation {
  readonly outcomes: readonly Outcome[];
  /** By `Demand.owner`. */
  readonly ranges: ReadonlyMap<string, Range>;
  /** As the one run left it. */
  readonly occupancy: Occupancy;
}

export interface Scenario {
  /** The nodes as they will be, with the pods as they are. */
  readonly state: ClusterState;
  readonly deleted: readonly BoundPod[];
  readonly demands: readonly Demand[];
  /** What is made in place of pods that are preempted. */
  readonly demandsFor: (victims: readonly BoundPod[]) => Demand[];
}

/** Places each replacement in turn, and then proves how far any other run could differ. */
export function* simulate({ state, deleted, demands, demandsFor }: Scenario): Steps<Simulation> {
  const forks = new Forks(state, deleted);
  const occupancy = forks.atWorst();
  if (demands.length === 0) return { outcomes: [], ranges: new Map(), occupancy };
  const batches: Batch[] = [];
  for (const demand of [...demands, ...waitingDemands(state)]) {
    batches.push(batchOf(state, demand));
    yield;
  }

  const rehearsal = new Rehearsal(occupancy);
  const runs = new Map<Batch, Run>();
  const displaced = new Set<Batch>();
  const queue = rehearsal.inOrder(batches);
  for (const batch of queue) {
    const run = yield* rehearsal.run(batch);
    runs.set(batch, run);
    for (const demand of run.victims.length > 0 ? demandsFor(run.victims) : []) {
      const next = batchOf(state, demand);
      displaced.add(next);
      queue.push(next);
    }
  }

  const { rangeOf, preemptors } = yield* boundsOf({ state, forks, deleted, runs, displaced });
  yield;
  const outcomes = [...runs]
    .filter(([{ predecessors }]) => predecessors.length > 0)
    .map(([batch, run]) => ({ batch, mayPreempt: preemptors.has(batch), ...run, ...rangeOf([batch]) }));
  yield;
  const owners = groupBy(
    outcomes.map(({ batch }) => batch),
    ({ owner }) => owner,
  );
  return { outcomes, occupancy, ranges: new Map([...owners].map(([owner, own]) => [owner, rangeOf(own)])) };
}

/** Pods that are Pending already compete for whatever the change frees. */
function waitingDemands(state: ClusterState): Demand[] {
  const waiting = state.unboundPods().filter((pod) => isWaiting(pod) && !pod.details?.nominatedNode);
  return [...groupBy(waiting, ({ spec }) => spec).values()]
    .flatMap((alike) => [
      ...groupBy(alike, ({ namespace, labels }) => namespace + JSON.stringify(labels)).values(),
    ])
    .map((alike) => ({
      incoming: asIncoming(state, alike[0]),
      count: alike.length,
      owner: '',
      doubts: [],
      inDoubt: false,
      predecessors: [],
    }))
    .filter(({ incoming }) => reasonsNotToJudge(state, incoming.maker).length === 0);
}
