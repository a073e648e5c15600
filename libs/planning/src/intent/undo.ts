import {
  formatTaint,
  sameTaintIdentity,
  sameToleration,
  sameTolerationIdentity,
  sameTolerations,
  tolerationsMissingFrom,
  type Taint,
  type Toleration,
} from '@taintdeck/scheduling';
import { plainTaints } from '../fields/fields';
import { decideWorkload } from './workload-intent';

export interface Undone<Entry> {
  readonly list: readonly Entry[];
  /** Later edits that stand in the way, and are kept. */
  readonly kept: readonly Entry[];
}

/**
 * Takes a change back out of the present list, one key and effect at a time.
 * `afters` are the states that the change may have left; there are two when it was cut short behind a fence.
 */
export function undoTaints(
  before: readonly Taint[],
  afters: readonly (readonly Taint[])[],
  present: readonly Taint[],
): Undone<Taint> {
  const everyTaint = [...before, ...afters.flat()];
  const identities = new Map(everyTaint.map((taint) => [`${taint.key}:${taint.effect}`, taint]));
  let list = present;
  const kept: Taint[] = [];
  for (const identity of identities.values()) {
    const find = (taints: readonly Taint[]): Taint[] =>
      taints.filter((one) => sameTaintIdentity(one, identity));
    const textIn = (taints: readonly Taint[]): string => find(taints).map(formatTaint).join();
    const ours = afters.map(textIn).filter((text) => text !== textIn(before));
    if (ours.length === 0 || textIn(present) === textIn(before)) continue;
    if (ours.includes(textIn(present))) {
      list = [...plainTaints(find(before)), ...list.filter((one) => !sameTaintIdentity(one, identity))];
    } else kept.push(find(present)[0] ?? identity);
  }
  return { list, kept };
}

export function undoTolerations(
  before: readonly Toleration[],
  after: readonly Toleration[],
  present: readonly Toleration[],
): Undone<Toleration> {
  const whole = decideWorkload({ type: 'workload', from: after, to: before, named: [] }, present);
  if (whole.outcome === 'reached') return { list: present, kept: [] };
  if (whole.outcome === 'write') return { list: whole.after.tolerations ?? present, kept: [] };

  const later = tolerationsMissingFrom(present, after);
  const list = [...present];
  for (const added of tolerationsMissingFrom(after, before)) {
    const at = list.findIndex((entry) => sameToleration(entry, added));
    if (at >= 0) list.splice(at, 1);
  }
  for (const removed of tolerationsMissingFrom(before, after)) {
    if (later.some((entry) => sameTolerationIdentity(entry, removed))) continue;
    list.splice(before.indexOf(removed), 0, removed);
  }
  const onlyReordered = later.length === 0 && sameTolerations(list, present);
  return { list, kept: onlyReordered ? present.slice(0, 1) : later };
}
