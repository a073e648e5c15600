import { applyTolerationEdit, sameTolerations, type Toleration } from '@taintdeck/scheduling';

type List = readonly Toleration[];

/**
 * The request that turns `base` into `edited`; null when it changes nothing in a workload that now has `present`.
 * With `base`, the server keeps the entries that the editor never showed.
 */
export function listEdit(base: List, edited: List, present: List): { set: List; base: List } | null {
  const edit = { set: edited, base };
  return sameTolerations(applyTolerationEdit(present, edit), present) ? null : edit;
}

/** The earlier place where an entry would take effect, or null when nothing before it cuts it short. */
export function placeOfEffect(list: readonly Toleration[], index: number): number | null {
  const [entry] = list.slice(index);
  if (!entry) return null;
  const place = applyTolerationEdit(list.slice(0, index), { add: [entry] }).indexOf(entry);
  return place >= 0 && place < index ? place : null;
}
