import type { ClusterState } from '../model';
import { priorityOf } from '../occupancy/incoming-pod';
import type { Steps } from '../steps';
import { type Batch, type BoundPod, byNamespace } from './batch';
import { endingsOf } from './every-order';
import type { Forks } from './forks';
import { mostPlaced } from './most-placed';
import type { Run } from './rehearsal';
import { Rivals } from './rivals';
import { SurePlaces } from './surely-placed';

/** How many pods stay Pending, over every order of scheduling and every choice of node. */
export interface Range {
  readonly atLeast: number;
  readonly atMost: number;
}

export interface Rehearsed {
  readonly state: ClusterState;
  readonly forks: Forks;
  readonly deleted: readonly BoundPod[];
  readonly runs: ReadonlyMap<Batch, Run>;
  /** The batches that exist only because that run preempted their predecessors. */
  readonly displaced: ReadonlySet<Batch>;
}

interface Bounds {
  /** For replacements together. It can be narrower than their sum, as when two pods compete for one place. */
  readonly rangeOf: (batches: readonly Batch[]) => Range;
  /** In some order they find no node, and there are pods of lower priority where they could go. */
  readonly preemptors: ReadonlySet<Batch>;
}

/** Proves how far any other run could differ from the one that was made. */
export function* boundsOf(rehearsed: Rehearsed): Steps<Bounds> {
  const { state, forks, runs, displaced } = rehearsed;
  const everyone = new Rivals(state, [...runs.keys()]);
  const mostOf = yield* mostPlacedOfEach(rehearsed, everyone);
  const placeable = new Rivals(
    state,
    everyone.all.filter((batch) => mostOf(batch) > 0),
  );
  yield;
  const sure = new SurePlaces(forks.atWorst(), placeable, mostOf);
  const ranges = new Map<Batch, Range>();
  const preemptors = new Set<Batch>();
  for (const [batch, { placedOn, outranksSome }] of runs) {
    yield;
    if (batch.predecessors.length === 0) continue;
    const atMost = batch.count - Math.min(sure.of(batch), placedOn.length);
    ranges.set(batch, { atLeast: displaced.has(batch) ? 0 : batch.count - mostOf(batch), atMost });
    if (atMost > 0 && mostOf(batch) > 0 && outranksSome) preemptors.add(batch);
  }

  // A pod that preempts can free more than it takes.
  const priority = ({ incoming }: Batch): number => priorityOf(state, incoming.pod);
  const stirred = [...new Set([...preemptors].map(({ region }) => region))];
  const top = [...preemptors].reduce((highest, batch) => Math.max(highest, priority(batch)), -Infinity);
  for (const [batch, { atMost }] of ranges) {
    if (priority(batch) < top && stirred.some((region) => region.meets(batch.region)))
      ranges.set(batch, { atLeast: 0, atMost });
  }

  const playing = everyone.all.filter((batch) => ranges.has(batch) || mostOf(batch) > 0);
  const isOpen = [...ranges.values()].some(({ atLeast, atMost }) => atLeast < atMost);
  const leansOnDoubt = (batch: Batch): boolean =>
    everyone.attracting(batch).some((other) => other !== batch && other.inDoubt);
  const playable = isOpen && displaced.size === 0 && !playing.some(leansOnDoubt);
  const endings = playable ? yield* endingsOf(playing, forks.atWorst()) : undefined;
  const showsBest = endings !== undefined && preemptors.size === 0 && forks.isBestAsWorst(playing);
  const rangeOf = (own: readonly Batch[]): Range => {
    const sum = (amountOf: (batch: Batch) => number | undefined): number =>
      own.reduce((total, batch) => total + (amountOf(batch) ?? 0), 0);
    const atLeast = sum((batch) => ranges.get(batch)?.atLeast);
    if (!endings) return { atLeast, atMost: sum((batch) => ranges.get(batch)?.atMost) };
    const totals = endings.map((ending) => sum((batch) => ending.get(batch)));
    return { atLeast: showsBest ? Math.min(...totals) : atLeast, atMost: Math.max(...totals) };
  };
  return { rangeOf, preemptors };
}

function* mostPlacedOfEach(
  { state, forks, deleted, runs }: Rehearsed,
  rivals: Rivals,
): Steps<(batch: Batch) => number> {
  const leavingFrom = byNamespace(deleted, ({ pod }) => pod);
  const unpreempted = forks.atBest(-Infinity);
  const most = new Map<Batch, number>();
  for (const [batch, { placedOn, outranksSome }] of runs) {
    if (placedOn.length === batch.count) continue;
    yield;
    const occupancy = outranksSome ? forks.atBest(priorityOf(state, batch.incoming.pod)) : unpreempted;
    most.set(
      batch,
      Math.max(placedOn.length, mostPlaced(batch, { occupancy, unpreempted, rivals, leavingFrom })),
    );
    for (const fork of [occupancy, unpreempted]) fork.forgetCounts();
  }
  return (batch) => most.get(batch) ?? batch.count;
}
