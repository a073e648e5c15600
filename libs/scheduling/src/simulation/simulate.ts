import type { ClusterState } from '../model';
import { reasonsNotToJudge } from '../occupancy/doubts';
import { asIncoming, isWaiting, priorityOf } from '../occupancy/incoming-pod';
import type { Occupancy } from '../occupancy/occupancy';
import { groupBy } from '../placement/node-classes';
import type { Steps } from '../steps';
import { type Batch, batchOf, type BoundPod, byNamespace, type Demand } from './batch';
import { endingsOf } from './every-order';
import { Forks } from './forks';
import { mostPlaced } from './most-placed';
import { Rehearsal, type Run } from './rehearsal';
import { Rivals } from './rivals';
import { SurePlaces } from './surely-placed';

/** How many pods stay Pending, over every order of scheduling and every choice of node. */
export interface Range {
  readonly atLeast: number;
  readonly atMost: number;
}

export interface Outcome extends Run, Range {
  readonly batch: Batch;
  /** In some order it finds no node, and there are pods of lower priority where it could go. */
  readonly mayPreempt: boolean;
}

export interface Simulation {
  readonly outcomes: ReadonlyMap<Demand, Outcome>;
  /** By `Demand.owner`. It can be narrower than the sum, as when two pods compete for one place. */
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
  if (demands.length === 0) return { outcomes: new Map(), ranges: new Map(), occupancy };
  const batches = new Map<Batch, Demand>();
  for (const demand of [...demands, ...waitingDemands(state)]) {
    batches.set(batchOf(state, demand), demand);
    yield;
  }

  const rehearsal = new Rehearsal(occupancy);
  const runs = new Map<Batch, Run>();
  const displaced = new Set<Batch>();
  const queue = rehearsal.inOrder([...batches.keys()]);
  for (const batch of queue) {
    const run = yield* rehearsal.run(batch);
    runs.set(batch, run);
    for (const demand of run.victims.length > 0 ? demandsFor(run.victims) : []) {
      const next = batchOf(state, demand);
      batches.set(next, demand);
      displaced.add(next);
      queue.push(next);
    }
  }

  const everyone = new Rivals(state, queue);
  const leavingFrom = byNamespace(deleted, ({ pod }) => pod);
  const most = new Map<Batch, number>();
  for (const [batch, { placedOn }] of runs) {
    if (placedOn.length === batch.count) continue;
    const outranks = batch.predecessors.length > 0 && rehearsal.outranksSome(batch);
    const emptiest = forks.atBest(outranks ? priorityOf(state, batch.incoming.pod) : -Infinity);
    most.set(
      batch,
      Math.max(
        placedOn.length,
        mostPlaced(batch, {
          occupancy: emptiest,
          unpreempted: forks.atBest(-Infinity),
          rivals: everyone,
          leavingFrom,
        }),
      ),
    );
    yield;
  }
  const mostOf = (batch: Batch): number => most.get(batch) ?? batch.count;

  const sure = new SurePlaces(
    forks.atWorst(),
    new Rivals(
      state,
      queue.filter((batch) => mostOf(batch) > 0),
    ),
    mostOf,
  );
  const ranges = new Map<Batch, Range>();
  for (const [batch, { placedOn }] of runs) {
    if (batch.predecessors.length === 0) continue;
    const atMost = batch.count - Math.min(sure.of(batch), placedOn.length);
    ranges.set(batch, { atLeast: displaced.has(batch) ? 0 : batch.count - mostOf(batch), atMost });
    yield;
  }

  // A pod that preempts can free more than it takes.
  const preemptors = [...ranges].filter(
    ([batch, { atMost }]) => atMost > 0 && mostOf(batch) > 0 && rehearsal.outranksSome(batch),
  );
  const stirred = [...new Set(preemptors.map(([{ region }]) => region))];
  const top = preemptors.reduce(
    (highest, [{ incoming }]) => Math.max(highest, priorityOf(state, incoming.pod)),
    -Infinity,
  );
  for (const [batch, { atMost }] of ranges) {
    if (priorityOf(state, batch.incoming.pod) < top && stirred.some((region) => region.meets(batch.region)))
      ranges.set(batch, { atLeast: 0, atMost });
  }

  const isOpen = [...ranges.values()].some(({ atLeast, atMost }) => atLeast < atMost);
  const playing = queue.filter((batch) => batch.predecessors.length > 0 || mostOf(batch) > 0);
  const leansOnDoubt = playing.some((batch) =>
    everyone.attracting(batch).some((other) => other !== batch && other.inDoubt),
  );
  const endings =
    isOpen && displaced.size === 0 && !leansOnDoubt ? yield* endingsOf(playing, forks.atWorst()) : undefined;
  const showsBest = endings !== undefined && preemptors.length === 0 && forks.isBestAsWorst(playing);
  const rangeOf = (own: readonly Batch[]): Range => {
    const sum = (amountOf: (batch: Batch) => number | undefined): number =>
      own.reduce((total, batch) => total + (amountOf(batch) ?? 0), 0);
    const atLeast = sum((batch) => ranges.get(batch)?.atLeast);
    if (!endings) return { atLeast, atMost: sum((batch) => ranges.get(batch)?.atMost) };
    const totals = endings.map((ending) => sum((batch) => ending.get(batch)));
    return { atLeast: showsBest ? Math.min(...totals) : atLeast, atMost: Math.max(...totals) };
  };
  const preempting = new Set(preemptors.map(([batch]) => batch));
  const outcomes = new Map<Demand, Outcome>();
  for (const [batch, run] of runs) {
    const demand = batches.get(batch);
    if (demand && ranges.has(batch))
      outcomes.set(demand, { batch, mayPreempt: preempting.has(batch), ...run, ...rangeOf([batch]) });
  }
  const owners = groupBy(ranges.keys(), ({ owner }) => owner);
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
      inDoubt: false,
      predecessors: [],
    }))
    .filter(({ incoming }) => reasonsNotToJudge(state, incoming.maker).length === 0);
}
