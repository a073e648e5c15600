import {
  applyTolerationEdit,
  sameTolerations,
  tolerationsMissingFrom,
  type Toleration,
} from '@taintdeck/scheduling';

export type ListEdit =
  | { readonly set: readonly Toleration[] }
  | { readonly add: readonly Toleration[]; readonly remove: readonly Toleration[] };

/**
 * How turning `base` into `edited` applies to a workload that now has `present`; null when it changes nothing.
 * The whole list is sent only where it is still `base`, so that no entry is lost which the editor never showed.
 */
export function listEdit(
  base: readonly Toleration[],
  edited: readonly Toleration[],
  present: readonly Toleration[],
): ListEdit | null {
  const edit = sameTolerations(base, present)
    ? { set: edited }
    : { add: tolerationsMissingFrom(edited, base), remove: tolerationsMissingFrom(base, edited) };
  return sameTolerations(applyTolerationEdit(present, edit), present) ? null : edit;
}

/** The earlier place where an entry would take effect, or null when nothing before it cuts it short. */
export function placeOfEffect(list: readonly Toleration[], index: number): number | null {
  const [entry] = list.slice(index);
  if (!entry) return null;
  const place = applyTolerationEdit(list.slice(0, index), { add: [entry] }).indexOf(entry);
  return place >= 0 && place < index ? place : null;
}
