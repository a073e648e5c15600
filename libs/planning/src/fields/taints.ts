import {
  formatTaint,
  reason,
  sameTaintIdentity,
  sameTaints,
  taintsDiffering,
  taintsMissingFrom,
  type Taint,
} from '@taintdeck/scheduling';
import type { EditableField } from './editable-field';
import type { Edit, NodeIntent } from './intent';

export const taintsField: EditableField<readonly Taint[], NodeIntent> = {
  read: (object) => ('unschedulable' in object ? object.taints : undefined),
  recorded: plainTaints,
  diff: (before, after) => (before === after ? [] : taintsDiffering(before, after)),
  replay(base, from, to) {
    const { add, remove } = taintsChangedBy({ from, to });
    return withTaints(without(base, remove), add);
  },
  undo(before, afters, present) {
    const everyTaint = [...before, ...afters.flat()];
    const identities = new Map(everyTaint.map((taint) => [`${taint.key}:${taint.effect}`, taint]));
    let value = present;
    const kept: string[] = [];
    for (const identity of identities.values()) {
      const find = (taints: readonly Taint[]): Taint[] =>
        taints.filter((one) => sameTaintIdentity(one, identity));
      const textIn = (taints: readonly Taint[]): string => find(taints).map(formatTaint).join();
      const ours = afters.map(textIn).filter((text) => text !== textIn(before));
      if (ours.length === 0 || textIn(present) === textIn(before)) continue;
      if (ours.includes(textIn(present)))
        value = [...plainTaints(find(before)), ...without(value, [identity])];
      else kept.push(textIn(present) || formatTaint(identity));
    }
    return { value, kept };
  },

  editIn: (intent) => (intent.type === 'node' ? intent : null),
  patch({ keys, from, to, fence, inherited = [] }, present, { goal, mayBeHeld }) {
    const held = withTaints(from, fence);
    let value = present;
    for (const key of keys) {
      const own = withKeys(present, [key]);
      const isAt = (state: readonly Taint[]): boolean => sameTaints(own, withKeys(state, [key]));
      if (isAt(to)) continue;
      const holdIsOurs = mayBeHeld || inherited.some((taint) => taint.key === key);
      if (!isAt(from) && !(holdIsOurs && isAt(held))) {
        const now = own.map(formatTaint).join(', ');
        return { conflict: reason(now ? 'step_key_changed' : 'step_key_removed', { key, now }) };
      }
      const wanted = withKeys(goal === 'hold' ? held : to, [key]);
      const unwanted = taintsMissingFrom(own, wanted);
      value = [...taintsMissingFrom(wanted, own), ...value.filter((taint) => !unwanted.includes(taint))];
    }
    return sameTaints(value, present) ? null : { value };
  },
  shows(edit, value) {
    const { add, remove } = taintsChangedBy(edit);
    return taintsMissingFrom(add, value).length === 0 && without(value, remove).length === value.length;
  },
  describe(edit) {
    const { add, remove } = taintsChangedBy(edit);
    return [...add.map(formatTaint), ...remove.map(({ key, effect }) => `${key}:${effect}-`)];
  },
  rights: ({ rights }) => rights.map((taint) => ({ taint })),
};

/** A taint that only gets another value is added, and not removed. */
export function taintsChangedBy({ from, to }: Edit<readonly Taint[]>): { add: Taint[]; remove: Taint[] } {
  return { add: taintsMissingFrom(to, from), remove: without(from, to) };
}

export function plainTaints(taints: readonly Taint[]): Taint[] {
  return taints.map(({ key, value, effect }) => (value ? { key, value, effect } : { key, effect }));
}

export function withKeys(taints: readonly Taint[], keys: readonly string[]): Taint[] {
  return taints.filter(({ key }) => keys.includes(key));
}

/** Each added taint takes the place of one with its key and effect. */
export function withTaints(taints: readonly Taint[], added: readonly Taint[]): Taint[] {
  return [...added, ...without(taints, added)];
}

/** The holding taints that nobody asked for, which the final write lifts. */
export function temporaryTaints({ fence, to }: NodeIntent): Taint[] {
  return taintsMissingFrom(fence, to);
}

function without(taints: readonly Taint[], others: readonly Taint[]): Taint[] {
  return taints.filter((taint) => !others.some((other) => sameTaintIdentity(taint, other)));
}
