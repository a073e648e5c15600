import { groupBy } from '../group-by';
import type { Subject } from '../model';
import { subjectKey, subjectOf } from '../subject';
import type { ClusterImpact, HarmGrowth, Outage, PodEviction } from './impact-model';

interface Evictions {
  /** How many the plan will have caused in all. Without it, those that are ahead now. */
  readonly expected?: number;
  /** How many more than were shown have been confirmed. */
  readonly spare?: number;
  /** They may be of workloads that were not shown, if each pod is sure to be replaced. */
  readonly ofNewcomers?: boolean;
}

/** What has grown since the preview; null when nothing has. It goes by workloads, since pods come and go. */
export function harmGrowth(
  shown: ClusterImpact,
  now: ClusterImpact,
  { expected = now.evictions.length, spare = 0, ofNewcomers = false }: Evictions = {},
): HarmGrowth | null {
  const isForGood = ({ fate }: PodEviction): boolean => fate === 'lost' || fate === 'job-fails';
  const isForeseen = ({ group, lasting }: Outage): boolean =>
    shown.outages.some((other) => other.group === group && (other.lasting || !lasting));
  const grownIn = <Entry>(
    list: (impact: ClusterImpact) => readonly Entry[],
    keyOf: (entry: Entry) => string,
    isWorse: (was: readonly Entry[], is: readonly Entry[]) => boolean = () => false,
  ): Entry[] => {
    const before = groupBy(list(shown), keyOf);
    return [...groupBy(list(now), keyOf)].flatMap(([key, entries]) => {
      const was = before.get(key);
      return !was || isWorse(was, entries) ? [entries[0]] : [];
    });
  };
  const atRisk = new Set(
    now.evictions.filter(({ fate }) => !ofNewcomers || fate !== 'replaced').map(groupOf),
  );
  const evicted = grownIn(({ evictions }) => evictions, groupOf)
    .filter(({ group }) => atRisk.has(group))
    .map(({ workload }) => workload);
  const looping = grownIn(({ loops }) => loops, subjectKey).map(subjectOf);
  const lists = {
    evicted: distinct([...evicted, ...looping]),
    neverReturn: grownIn(
      ({ evictions }) => evictions.filter(isForGood),
      groupOf,
      (was, is) => is.length > was.length + spare,
    ).map(({ workload }) => workload),
    stranded: grownIn(({ stranded }) => stranded, groupOf).map(subjectOf),
    budgets: grownIn(
      ({ budgets }) => budgets,
      ({ namespace, name }) => `${namespace}/${name}`,
      (was, is) => sum(is, 'evicted') > sum(was, 'evicted') + spare,
    ).map(({ namespace, name }) => ({ kind: 'PodDisruptionBudget', namespace, name })),
    pending: grownIn(
      ({ pending }) => pending,
      groupOf,
      (was, is) => sum(is, 'pods') > sum(was, 'pods'),
    ).map(subjectOf),
    outages: [...groupBy(now.outages, groupOf).values()].flatMap((outages) =>
      outages.every(isForeseen) ? [] : subjectOf(outages[0]),
    ),
  };
  const confirmed = shown.evictions.length + spare;
  const evictions = expected > confirmed ? { shown: confirmed, now: expected } : null;
  // One doubt that was accepted does not cover another, such as pods that can no longer be read.
  const turnedUnknown =
    (shown.complete && !now.complete) ||
    now.unknown.some(({ code }) => shown.unknown.every((known) => known.code !== code));
  const grown = Object.values(lists).some(({ length }) => length > 0) || evictions !== null || turnedUnknown;
  return grown ? { ...lists, evictions, turnedUnknown } : null;
}

function groupOf({ group }: { readonly group: string }): string {
  return group;
}

function sum<Field extends string>(entries: readonly Record<Field, number>[], field: Field): number {
  return entries.reduce((total, entry) => total + entry[field], 0);
}

function distinct(subjects: readonly Subject[]): Subject[] {
  return [...new Map(subjects.map((subject) => [subjectKey(subject), subject])).values()];
}
