import {
  cordonTaint,
  sameTaintIdentity,
  sameTaints,
  sameToleration,
  sameTolerations,
  taintsMissingFrom,
  type ClusterRecord,
  type Taint,
  type Toleration,
  type Workload,
} from '@taintdeck/scheduling';

/** The parts of an object whose changes are history. A node has the first two; a workload the last. */
export interface EditableFields {
  readonly taints?: readonly Taint[];
  readonly cordon?: boolean;
  readonly tolerations?: readonly Toleration[];
}

export interface FieldChange {
  readonly type: keyof EditableFields;
  readonly before: unknown;
  readonly after: unknown;
  readonly keys: readonly string[];
  readonly effects: readonly string[];
}

export function fieldsOf(object: ClusterRecord | Workload): EditableFields {
  if ('unschedulable' in object) return { taints: object.taints, cordon: object.unschedulable };
  if ('template' in object) return { tolerations: object.template.tolerations };
  return 'spec' in object && 'tolerations' in object.spec ? { tolerations: object.spec.tolerations } : {};
}

export function plainTaints(taints: readonly Taint[]): Taint[] {
  return taints.map(({ key, value, effect }) => (value ? { key, value, effect } : { key, effect }));
}

export function keysAndEffects(
  entries: readonly (Taint | Toleration)[],
): Pick<FieldChange, 'keys' | 'effects'> {
  const distinct = (texts: (string | undefined)[]): string[] =>
    [...new Set(texts.map((text) => text ?? ''))].sort();
  return {
    keys: distinct(entries.map(({ key }) => key)),
    effects: distinct(entries.map(({ effect }) => effect)),
  };
}

export function changesBetween(before: EditableFields, after: EditableFields): FieldChange[] {
  const changes: FieldChange[] = [];
  if (before.cordon !== undefined && after.cordon !== undefined && before.cordon !== after.cordon) {
    changes.push({
      type: 'cordon',
      before: before.cordon,
      after: after.cordon,
      ...keysAndEffects([cordonTaint]),
    });
  }
  if (before.taints && after.taints && !sameTaints(before.taints, after.taints)) {
    const touched = [
      ...taintsMissingFrom(before.taints, after.taints),
      ...taintsMissingFrom(after.taints, before.taints),
    ];
    changes.push({
      type: 'taints',
      before: plainTaints(before.taints),
      after: plainTaints(after.taints),
      ...keysAndEffects(touched),
    });
  }
  if (before.tolerations && after.tolerations && !sameTolerations(before.tolerations, after.tolerations)) {
    const touched = tolerationsThatDiffer(before.tolerations, after.tolerations);
    changes.push({
      type: 'tolerations',
      before: before.tolerations,
      after: after.tolerations,
      ...keysAndEffects(touched),
    });
  }
  return changes;
}

function tolerationsThatDiffer(before: readonly Toleration[], after: readonly Toleration[]): Toleration[] {
  const missing = (from: readonly Toleration[], within: readonly Toleration[]): Toleration[] =>
    from.filter((one) => !within.some((other) => sameToleration(one, other)));
  const addedOrRemoved = [...missing(before, after), ...missing(after, before)];
  if (addedOrRemoved.length > 0) return addedOrRemoved;
  const [longer, shorter] = before.length > after.length ? [before, after] : [after, before];
  return longer.filter((one, index) => !sameToleration(one, shorter[index] ?? {}));
}

/** `base` with the edit that leads from `before` to `after`, leaving its other taints alone. */
export function withEdit(
  base: EditableFields,
  before: EditableFields,
  after: EditableFields,
): EditableFields {
  const edited = { ...base };
  for (const { type } of changesBetween(before, after)) {
    if (type === 'cordon') edited.cordon = after.cordon;
    else if (type === 'tolerations') edited.tolerations = after.tolerations;
    else {
      const added = taintsMissingFrom(after.taints ?? [], before.taints ?? []);
      const touched = [...added, ...taintsMissingFrom(before.taints ?? [], after.taints ?? [])];
      const kept = base.taints?.filter((taint) => !touched.some((other) => sameTaintIdentity(taint, other)));
      edited.taints = [...added, ...(kept ?? [])];
    }
  }
  return edited;
}
