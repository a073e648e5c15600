import { reason, type Reason, type Subject } from '@taintdeck/scheduling';
import type { EditableField, Goal, Right } from '../fields/editable-field';
import { editableFields, fieldNames, type EditableFields, type FieldName } from '../fields/fields';
import type { Edit, Intent } from '../fields/intent';
import type { Target } from './find-target';

export type Decision =
  | { readonly outcome: 'reached' }
  | { readonly outcome: 'conflict'; readonly reason: Reason }
  /** `after` holds only the fields to write. */
  | { readonly outcome: 'write'; readonly after: EditableFields };

function editsIn(intent: Intent): { name: FieldName; field: EditableField<unknown>; edit: Edit<unknown> }[] {
  return fieldNames.flatMap((name) => {
    const field = editableFields[name];
    const edit = field.editIn(intent);
    return edit ? { name, field, edit } : [];
  });
}

/** What a step does to its target as it is now. Previews and writes both ask here. */
export function decide(
  {
    intent,
    uid,
    written,
  }: { readonly intent: Intent; readonly uid: string; readonly written: object | null },
  target: Target | null | undefined,
  goal: Goal = 'final',
): Decision {
  if (!target) return { outcome: 'conflict', reason: reason('step_target_gone') };
  if (target.uid !== uid) return { outcome: 'conflict', reason: reason('step_target_recreated') };
  const after: Record<string, unknown> = {};
  for (const { name, field, edit } of editsIn(intent)) {
    const patch = field.patch(edit, field.read(target), { goal, mayBeHeld: written !== null });
    if (patch && 'conflict' in patch) return { outcome: 'conflict', reason: patch.conflict };
    if (patch) after[name] = patch.value;
  }
  return Object.keys(after).length === 0 ? { outcome: 'reached' } : { outcome: 'write', after };
}

/** Whether the fields given hold what the intent asked for, whatever else they hold. */
export function shows(intent: Intent, fields: EditableFields): boolean {
  return editsIn(intent).every(
    ({ name, field, edit }) => fields[name] === undefined || field.shows(edit, fields[name]),
  );
}

/** The keys and effects that it changes. An empty one, from a toleration, stands for all. */
export function entriesChangedBy(intent: Intent): { key: string; effect: string }[] {
  return editsIn(intent)
    .flatMap(({ field, edit }) => field.diff(edit.from, edit.to))
    .map(({ key = '', effect = '' }) => ({ key, effect }));
}

export function changesAnything(intent: Intent): boolean {
  return entriesChangedBy(intent).length > 0;
}

export function rightsFor(intent: Intent): Right[] {
  return editsIn(intent).flatMap(({ field, edit }) => field.rights(edit));
}

/** A line for each change of a node, and one for a workload, which it names. */
export function briefOf({
  intent,
  subject,
}: {
  readonly intent: Intent;
  readonly subject: Subject;
}): string[] {
  const changes = editsIn(intent)
    .reverse()
    .flatMap(({ field, edit }) => field.describe(edit));
  const { kind, namespace, name } = subject;
  return intent.type === 'node' ? changes : [[`${kind} ${namespace ?? ''}/${name}`, ...changes].join(' ')];
}
