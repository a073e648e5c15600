import { subjectOf } from '../subject';
import type { Harm, HarmGrowth } from './impact-model';

/**
 * What has grown since the preview; null when nothing has. It goes by workloads, since pods come and go.
 * `expected` is how many of the evictions shown are still to come.
 */
export function harmGrowth(shown: Harm, now: Harm, expected = shown.evictions.length): HarmGrowth | null {
  const evicted = newIn(shown.evictions, now.evictions, ({ group }) => group).map(({ workload }) => workload);
  const stranded = newIn(shown.stranded, now.stranded, ({ group }) => group).map(subjectOf);
  const budgets = newIn(shown.budgets, now.budgets, ({ namespace, name }) => `${namespace}/${name}`).map(
    ({ namespace, name }) => ({ kind: 'PodDisruptionBudget', namespace, name }),
  );
  const counts = { shown: expected, now: now.evictions.length };
  const evictions = counts.now > 0 && counts.now * 5 >= counts.shown * 6 ? counts : null;
  const turnedUnknown = shown.complete && !now.complete;
  const grown = evicted.length + stranded.length + budgets.length > 0 || evictions !== null || turnedUnknown;
  return grown ? { evicted, stranded, budgets, evictions, turnedUnknown } : null;
}

function newIn<T>(before: readonly T[], after: readonly T[], keyOf: (item: T) => string): T[] {
  const seen = new Set(before.map(keyOf));
  return after.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
