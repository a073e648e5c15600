import {
  impactWithMoves,
  type ClusterImpact,
  type ClusterState,
  type Moves,
  type Steps,
} from '@taintdeck/scheduling';
import type { Step } from '../plan/plan';
import { firstCompatible } from './compatible-nodes';
import { editOf, type PlannedEdit } from './edit-of';

export interface Batch {
  readonly steps: readonly Step[];
  readonly impact: ClusterImpact;
  readonly moves: Moves;
}

/**
 * The most nodes, from the first step on, that together do no more harm than each would alone, and that `accepts`
 * agrees to. It has the first node whatever that does.
 */
export function* nextBatch(
  state: ClusterState,
  { steps: waiting, method }: PlannedEdit,
  size: number,
  accepts: (impact: ClusterImpact) => boolean = () => true,
): Steps<Batch> {
  const candidates = yield* firstCompatible(state, waiting, size);
  const alone = new Map<Step, Batch>();
  function* simulate(steps: readonly Step[]): Steps<Batch> {
    return { steps, ...(yield* impactWithMoves(state, editOf(state, steps, method))) };
  }
  function* addsHarm({ steps, impact }: Batch): Steps<boolean> {
    const unexplained = harmsOf(impact);
    const harmed = new Set([...unexplained.values()].map(({ group }) => group));
    const homes = new Set(impact.evictions.filter(({ group }) => harmed.has(group)).map(({ node }) => node));
    // A stranded or preempted workload need have no pod on the node that harms it.
    const suspects = steps.toSorted(
      (a, b) => Number(homes.has(b.subject.name)) - Number(homes.has(a.subject.name)),
    );
    for (const step of suspects) {
      if (unexplained.size === 0) break;
      const single = alone.get(step) ?? (yield* simulate([step]));
      alone.set(step, single);
      for (const [key, { amount }] of harmsOf(single.impact)) {
        const harm = unexplained.get(key);
        if (harm && (harm.amount -= amount) <= 0) unexplained.delete(key);
      }
    }
    return unexplained.size > 0;
  }

  let safe: Batch | undefined;
  for (let [least, most, count] = [2, candidates.length, candidates.length]; least <= most;) {
    const batch = yield* simulate(candidates.slice(0, count));
    if (accepts(batch.impact) && !(yield* addsHarm(batch))) [safe, least] = [batch, count + 1];
    else most = count - 1;
    count = Math.ceil((least + most) / 2);
  }
  return safe ?? (yield* simulate(candidates.slice(0, 1)));
}

function harmsOf({
  outages,
  pending,
  stranded,
}: ClusterImpact): Map<string, { group: string; amount: number }> {
  const harm = (type: string, group: string, amount = 1): [string, { group: string; amount: number }] => [
    `${type} ${group}`,
    { group, amount },
  ];
  return new Map([
    ...outages.map(({ group }) => harm('down', group)),
    ...outages.filter(({ lasting }) => lasting).map(({ group }) => harm('stays down', group)),
    ...pending.map(({ group, atMost }) => harm('pending', group, atMost)),
    ...stranded.map(({ group }) => harm('stranded', group)),
  ]);
}
