import {
  formatToleration,
  mergeTolerations,
  reason,
  reorders,
  sameToleration,
  sameTolerationIdentity,
  sameTolerations,
  tolerationsMissingFrom,
  type Toleration,
} from '@taintdeck/scheduling';
import type { EditableField } from './editable-field';
import type { WorkloadIntent } from './intent';
import { tolerationsTouched } from './tolerations-touched';

type List = readonly Toleration[];

export const tolerationsField: EditableField<List, WorkloadIntent> = {
  read(object) {
    if ('template' in object) return object.template.tolerations;
    return 'spec' in object && 'tolerations' in object.spec ? object.spec.tolerations : undefined;
  },
  recorded: (value) => value,
  diff: tolerationsTouched,
  replay: (_base, _before, after) => after,
  undo(before, [after], present) {
    const whole = merged({ from: after, to: before, named: [] }, present);
    if (whole) return { value: whole, kept: [] };

    const later = tolerationsMissingFrom(present, after);
    const value = [...present];
    for (const added of tolerationsMissingFrom(after, before)) {
      const at = value.findIndex((entry) => sameToleration(entry, added));
      if (at >= 0) value.splice(at, 1);
    }
    for (const removed of tolerationsMissingFrom(before, after)) {
      if (later.some((entry) => sameTolerationIdentity(entry, removed))) continue;
      value.splice(before.indexOf(removed), 0, removed);
    }
    const onlyReordered = later.length === 0 && sameTolerations(value, present);
    return { value, kept: (onlyReordered ? present.slice(0, 1) : later).map(formatToleration) };
  },

  editIn: (intent) => (intent.type === 'workload' ? intent : null),
  patch(edit, present) {
    const value = merged(edit, present);
    if (!value) return { conflict: reason('step_tolerations_changed') };
    return sameTolerations(value, present) ? null : { value };
  },
  shows: (edit, value) => tolerationsField.patch(edit, value, { goal: 'final', mayBeHeld: false }) === null,
  describe: ({ from, to }) => [
    ...tolerationsMissingFrom(to, from).map((entry) => `+${formatToleration(entry)}`),
    ...tolerationsMissingFrom(from, to).map((entry) => `-${formatToleration(entry)}`),
  ],
  rights: ({ from, to, named }) =>
    [...tolerationsTouched(from, to), ...named].map((toleration) => ({ toleration })),
};

/** The present list with the whole edit made. Null where somebody else's change stands in its way. */
function merged({ from, to, named }: Omit<WorkloadIntent, 'type'>, present: List): List | null {
  // The first match decides, so an entry competes with those of its key, and with those that have none.
  const rivals = (list: List, key = ''): List => list.filter((one) => !key || !one.key || one.key === key);
  const agree = (a: List, b: List, key?: string): boolean => sameTolerations(rivals(a, key), rivals(b, key));
  const edited = [...from, ...to].filter(({ key }) => key && !agree(from, to, key));
  const wildcards = (list: List): List => list.filter(({ key }) => !key);
  const ours = [...edited, ...named, ...(sameTolerations(wildcards(from), wildcards(to)) ? [] : [{}])];

  const value = mergeTolerations({ base: from, ours: to, theirs: present });
  const clashes = ours.some(
    ({ key }: Toleration) =>
      !agree(value, to, key) || !(agree(present, from, key) || agree(present, to, key)),
  );
  const bothReordered = reorders(from, to) && reorders(from, present) && reorders(to, present);
  return clashes || bothReordered ? null : value;
}
