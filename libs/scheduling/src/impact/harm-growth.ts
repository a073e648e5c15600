import { groupBy } from '../group-by';
import { subjectOf } from '../subject';
import type { Harm, HarmGrowth, Outage } from './impact-model';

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
  const pendingShown = groupBy(shown.pending, ({ group }) => group);
  const podsIn = (entries: Harm['pending'] = []): number => entries.reduce((sum, { pods }) => sum + pods, 0);
  const pending = [...groupBy(now.pending, ({ group }) => group)]
    .filter(([group, entries]) => podsIn(entries) > podsIn(pendingShown.get(group)))
    .map(([, [first]]) => subjectOf(first));
  const foreseen = ({ group, lasting }: Outage): boolean =>
    shown.outages.some((other) => other.group === group && (other.lasting || !lasting));
  const outages = newIn(
    [],
    now.outages.filter((outage) => !foreseen(outage)),
    ({ group }) => group,
  ).map(subjectOf);
  const counts = { shown: expected, now: now.evictions.length };
  const evictions = counts.now > 0 && counts.now * 5 >= counts.shown * 6 ? counts : null;
  const turnedUnknown = shown.complete && !now.complete;
  const grown =
    [evicted, stranded, budgets, pending, outages].some(({ length }) => length > 0) ||
    evictions !== null ||
    turnedUnknown;
  return grown ? { evicted, stranded, budgets, pending, outages, evictions, turnedUnknown } : null;
}

function newIn<T>(before: readonly T[], after: readonly T[], keyOf: (item: T) => string): T[] {
  const seen = new Set(before.map(keyOf));
  return after.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
