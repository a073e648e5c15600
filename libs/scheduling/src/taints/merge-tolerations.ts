import type { Toleration } from '../model';
import { sameTolerations } from './taint';

type List = readonly Toleration[];
type Entries = ReadonlyMap<string, Toleration>;

/**
 * Two edits of one list, both made: what either added is there, and what either removed is not. The order is
 * ours, unless only they changed it. An entry that they hold comes back as their own object.
 */
export function mergeTolerations(lists: Readonly<Record<'base' | 'ours' | 'theirs', List>>): Toleration[] {
  const [base, ours, theirs] = [entriesOf(lists.base), entriesOf(lists.ours), entriesOf(lists.theirs)];
  if (sameTolerations(lists.base, lists.ours)) return [...lists.theirs];
  const onlyTheyReordered = reorders(lists.base, lists.theirs) && !reorders(lists.base, lists.ours);
  const [leading, other] = onlyTheyReordered ? [theirs, ours] : [ours, theirs];
  const ids = [...leading.keys()].filter((id) => other.has(id) || !base.has(id));
  // From the end, so that each of the other side's additions goes ahead of the entry that it was put ahead of.
  let next = ids.length;
  for (const id of [...other.keys()].reverse()) {
    if (ids.includes(id)) next = ids.indexOf(id);
    else if (!base.has(id)) ids.splice(next, 0, id);
  }
  return ids.flatMap((id) => theirs.get(id) ?? ours.get(id) ?? []);
}

/** Whether the entries that both lists hold come in another order. */
export function reorders(before: List, after: List): boolean {
  const [a, b] = [entriesOf(before), entriesOf(after)];
  const shared = (own: Entries, other: Entries): string =>
    [...own.keys()].filter((id) => other.has(id)).join();
  return shared(a, b) !== shared(b, a);
}

/** Kubernetes allows duplicates, so each is numbered. */
function entriesOf(list: List): Entries {
  const entries = new Map<string, Toleration>();
  for (const entry of list) {
    const { key = '', operator = '', value = '', effect = '', tolerationSeconds } = entry;
    let id = JSON.stringify([key, operator, value, effect, tolerationSeconds]);
    while (entries.has(id)) id += '+';
    entries.set(id, entry);
  }
  return entries;
}
