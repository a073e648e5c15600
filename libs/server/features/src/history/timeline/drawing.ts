import type { ChangeFilter, Timeline } from '@taintdeck/contract';
import { plainTaints } from '@taintdeck/planning';
import { compareText, groupBy, formatTaint, inScope, knownTaint, type Taint } from '@taintdeck/scheduling';
import type { FoundChange } from '../changes/change-search';
import type { NodePeriod } from './node-periods';
import { spansOf, type Interval } from './spans';

type Lane = Timeline['lanes'][number];

/** Nothing narrower than this part of the window is drawn apart. */
const steps = 120;
const mostBands = 6;

export const instantOf = (time: number): string => new Date(time).toISOString();

/** `changes` are newest first. */
export function marksOf(
  changes: readonly FoundChange[],
  window: Interval,
  evictedBy: (id: string) => number,
  isAutoscaling: (change: FoundChange) => boolean,
): Timeline['marks'] {
  const stepOf = ({ at }: FoundChange): string =>
    String(
      Math.floor(((Math.min(at.getTime(), window.to) - window.from) / (window.to - window.from)) * steps),
    );
  return [...groupBy(changes, stepOf).values()].map((near) => ({
    from: (near.at(-1) ?? near[0]).at.toISOString(),
    to: near[0].at.toISOString(),
    changeId: near[0].id,
    changeCount: near.length,
    evictedCount: near.reduce((sum, { id }) => sum + evictedBy(id), 0),
    autoscaling: near.every(isAutoscaling),
  }));
}

export function bandsOf(
  periods: readonly NodePeriod[],
  changes: readonly FoundChange[],
  window: Interval,
  { key, effect }: ChangeFilter,
): Pick<Lane, 'bands' | 'bandCount' | 'nodeCount'> {
  const resolution = (window.to - window.from) / steps;
  const changedKeys = new Set(changes.flatMap(({ keys }) => keys));
  const wanted = (taint: Taint): boolean =>
    inScope([key ?? '*'], taint.key) && (effect ?? taint.effect) === taint.effect;
  const carried = periods.flatMap(({ node, from, to }) =>
    plainTaints(node.taints)
      .filter(wanted)
      .map((taint) => ({ taint, from, to })),
  );
  const rankOf = ({ taint }: { taint: Taint }): string =>
    `${changedKeys.has(taint.key) ? 0 : 1}${knownTaint(taint)?.transient ? 1 : 0} ${formatTaint(taint)}`;
  const groups = [...groupBy(carried, rankOf).values()].sort(([a], [b]) => compareText(rankOf(a), rankOf(b)));
  return {
    nodeCount: Math.max(0, ...spansOf(periods, resolution).map(({ count }) => count)),
    bandCount: groups.length,
    bands: groups.slice(0, mostBands).map((group) => ({
      taint: group[0].taint,
      spans: spansOf(group, resolution).map(({ from, to, count }) => ({
        from: instantOf(from),
        to: instantOf(to),
        nodeCount: count,
      })),
    })),
  };
}
