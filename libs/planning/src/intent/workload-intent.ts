import { reason, sameTolerations, type Toleration } from '@taintdeck/scheduling';
import type { Decision } from './intent';

export interface WorkloadIntent {
  readonly type: 'workload';
  /** The whole list: as previewed, and as wanted. */
  readonly from: readonly Toleration[];
  readonly to: readonly Toleration[];
  /** What the request named. It needs the right to these even where they change nothing. */
  readonly named: readonly Toleration[];
}

export function decideWorkload(
  { from, to, named }: WorkloadIntent,
  present: readonly Toleration[],
): Decision {
  if (sameTolerations(present, to)) return { outcome: 'reached' };
  if (sameTolerations(present, from)) return { outcome: 'write', after: { tolerations: to } };

  // Order decides only among entries that can match one taint: those of one key, and those with none.
  const keys = new Set([...keysThatDiffer(from, to), ...named.map(keyOf)]);
  const isOurs = (entry: Toleration): boolean =>
    keys.has(keyOf(entry)) || keys.has('') || keyOf(entry) === '';
  const ours = present.filter(isOurs);
  const onlyReordered = keys.size === 0 && !sameTolerations(from, to);
  if (!onlyReordered && sameTolerations(ours, to.filter(isOurs))) return { outcome: 'reached' };
  if (onlyReordered || !sameTolerations(ours, from.filter(isOurs))) {
    return { outcome: 'conflict', reason: reason('step_tolerations_changed') };
  }
  return { outcome: 'write', after: { tolerations: weave(to, present, isOurs) } };
}

export function workloadShows(intent: WorkloadIntent, present: readonly Toleration[]): boolean {
  return decideWorkload(intent, present).outcome === 'reached';
}

function keyOf({ key }: Toleration): string {
  return key ?? '';
}

function keysThatDiffer(from: readonly Toleration[], to: readonly Toleration[]): string[] {
  const movedOrChanged = (key: string): boolean => {
    const rivals = (list: readonly Toleration[]): Toleration[] =>
      list.filter((entry) => keyOf(entry) === key || keyOf(entry) === '');
    return !sameTolerations(rivals(from), rivals(to));
  };
  return [...new Set([...from, ...to].map(keyOf))].filter(movedOrChanged);
}

/** Our entries in the wanted order, each behind as many of the others as it was meant to be. */
function weave(
  wanted: readonly Toleration[],
  present: readonly Toleration[],
  isOurs: (entry: Toleration) => boolean,
): Toleration[] {
  const others = present.filter((entry) => !isOurs(entry));
  const woven = wanted.flatMap((entry) => (isOurs(entry) ? [entry] : others.splice(0, 1)));
  return [...woven, ...others];
}
