import {
  groupBy,
  impactOfBatches,
  impactWithMoves,
  MovedPods,
  readyAmong,
  reason,
  subjectKey,
  type ClusterImpact,
  type ClusterState,
  type Reason,
  type Steps,
  type WorkloadName,
} from '@taintdeck/scheduling';
import { editOf, type PlannedEdit } from './edit-of';
import { nextBatch, type Batch } from './next-batch';

/** No request can ask for more. */
const largestBatch = 100;

export interface UnavoidableOutage extends WorkloadName {
  readonly node: string;
  readonly reason: Reason;
}

export interface Rehearsal {
  /** Of node names. */
  readonly batches: readonly (readonly string[])[];
  readonly safeBatch: number;
  /** A pod that moves twice counts twice. */
  readonly evictions: number;
  readonly unavoidable: readonly UnavoidableOutage[];
}

/** Simulates each batch of a rolling plan on what the ones before it have left, with their nodes back. */
export function* rehearse(
  state: ClusterState,
  { steps, method }: PlannedEdit,
): Steps<{ impact: ClusterImpact; rehearsal: Rehearsal }> {
  const cluster = new MovedPods(state);
  const batches: Batch[] = [];
  let left = steps;
  do {
    const batch = yield* nextBatch(cluster.state, { steps: left, method }, method.rolling?.batch ?? 1);
    batches.push(batch);
    cluster.move(batch.moves);
    left = left.filter((step) => !batch.steps.includes(step));
  } while (left.length > 0);

  const sizes = batches.map((batch) => batch.steps.length);
  for (const zone of groupBy(steps, ({ maintenance }) => maintenance?.zone).values())
    sizes.push((yield* nextBatch(state, { steps: zone, method }, largestBatch)).steps.length);
  const impact = yield* impactOfBatches(state, cluster.state, batches);
  const rehearsal = {
    batches: batches.map((batch) => batch.steps.map(({ subject }) => subject.name)),
    safeBatch: Math.max(...sizes),
    evictions: batches.reduce((sum, batch) => sum + batch.impact.evictions.length, 0),
    unavoidable: yield* unavoidableIn(state, { steps, method }, impact),
  };
  return { impact, rehearsal };
}

/** The outages that one node causes by itself, with the pods where they are now. */
function* unavoidableIn(
  state: ClusterState,
  { steps, method }: PlannedEdit,
  { outages, workloads }: ClusterImpact,
): Steps<UnavoidableOutage[]> {
  const fates = new Map(workloads.map((outcome) => [subjectKey(outcome), outcome.fate]));
  const stepOn = new Map(steps.map((step) => [step.subject.name, step]));
  const found: UnavoidableOutage[] = [];
  for (const { kind, namespace, name, group, lasting } of outages) {
    const workload = state.workload({ kind, namespace, name });
    const ready = readyAmong(workload ? state.podsOf(workload) : []);
    const step = stepOn.get(ready[0]?.nodeName ?? '');
    if (!workload || !step) continue;
    if (ready.length > 1) {
      const { impact: alone } = yield* impactWithMoves(state, editOf(state, [step], method));
      if (alone.outages.every((outage) => outage.group !== group)) continue;
    }
    const fate = fates.get(subjectKey(workload));
    const why = lasting ? 'unavoidable_no_other_node' : 'unavoidable_only_pod';
    const node = step.subject.name;
    const code = fate === 'lost' || fate === 'job-fails' ? 'unavoidable_not_replaced' : why;
    found.push({ kind, namespace, name, node, reason: reason(code, { node }) });
  }
  return found;
}

/** Pods come and go before a plan starts, and the scheduler can put a moved pod on a node whose turn is still to come. */
export function proposedEvictions(present: number, rehearsal: Rehearsal | undefined): number {
  const expected = Math.max(rehearsal?.evictions ?? 0, present * Math.min(rehearsal?.batches.length ?? 1, 3));
  return expected === 0 ? 0 : expected + Math.max(2, Math.ceil(expected / 5));
}
