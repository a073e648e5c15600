import type { Toleration } from '../model';
import { mergeTolerations } from '../taints/merge-tolerations';
import { sameTolerationIdentity } from '../taints/taint';
import type { TolerationEdit } from './impact-model';

/** Removals come first. Adding what is there, or removing what is not, changes nothing. */
export function applyTolerationEdit(before: readonly Toleration[], edit: TolerationEdit): Toleration[] {
  if ('set' in edit) return mergeTolerations({ base: edit.base ?? before, ours: edit.set, theirs: before });
  let list = [...before];
  for (const unwanted of edit.remove ?? []) list = without(list, unwanted);
  for (const added of edit.add ?? []) {
    if (list.some((other) => isSame(other, added))) continue;
    const ahead = list.findIndex((earlier) => cutsShort(earlier, added));
    list.splice(ahead === -1 ? list.length : ahead, 0, added);
  }
  return list;
}

/** Whether, for some NoExecute taint that both match, the earlier one gives less time. The first match counts. */
export function cutsShort(earlier: Toleration, later: Toleration): boolean {
  const keysMeet = !earlier.key || !later.key || earlier.key === later.key;
  const valuesMeet = !isEqual(earlier) || !isEqual(later) || (earlier.value ?? '') === (later.value ?? '');
  return (
    earlier.effect === 'NoExecute' &&
    (!later.effect || later.effect === 'NoExecute') &&
    keysMeet &&
    valuesMeet &&
    secondsOf(earlier) < secondsOf(later)
  );
}

export function secondsOf({ tolerationSeconds = Infinity }: Toleration): number {
  return Math.max(0, tolerationSeconds);
}

/** Named without seconds, a toleration is found whatever its seconds, unless there is one with none. */
function without(list: readonly Toleration[], unwanted: Toleration): Toleration[] {
  const rest = list.filter((other) => !isSame(other, unwanted));
  const settled = rest.length < list.length || unwanted.tolerationSeconds !== undefined;
  return settled ? rest : list.filter((other) => !meansSame(other, unwanted));
}

function isEqual({ operator }: Toleration): boolean {
  return !operator || operator === 'Equal';
}

/** To a person, an empty operator is `Equal`. */
function meansSame(a: Toleration, b: Toleration): boolean {
  const spelt = (one: Toleration): Toleration => (isEqual(one) ? { ...one, operator: 'Equal' } : one);
  return sameTolerationIdentity(spelt(a), spelt(b));
}

function isSame(a: Toleration, b: Toleration): boolean {
  return meansSame(a, b) && a.tolerationSeconds === b.tolerationSeconds;
}
