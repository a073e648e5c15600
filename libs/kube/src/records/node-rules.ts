import {
  InvalidInput,
  resourcesOf,
  type LabelSelector,
  type NodeSelectorTerm,
  type Quantities,
  type Requirement,
  type Resources,
  type Taint,
  type Toleration,
} from '@taintdeck/scheduling';
import { count, fields, items, stringMap, text, texts, type Fields } from './fields';

// Taints and tolerations keep fields that this release does not know. A guarded write tests against the
// list and replaces it whole, so dropping a newer Kubernetes' field would fail the guard or erase the field.

export function readTaints(list: unknown): Taint[] {
  return items(list).map((item) => {
    const { key, value, effect, timeAdded, ...unknownFields } = fields(item);
    return withoutNulls({
      key: text(key) ?? '',
      value: text(value),
      effect: text(effect) ?? '',
      timeAdded: text(timeAdded),
      ...unknownFields,
    }) as Taint;
  });
}

export function readTolerations(list: unknown): Toleration[] {
  return items(list).map((item) => {
    const { key, operator, value, effect, tolerationSeconds, ...unknownFields } = fields(item);
    return withoutNulls({
      key: text(key),
      operator: text(operator),
      value: text(value),
      effect: text(effect),
      tolerationSeconds: count(tolerationSeconds),
      ...unknownFields,
    });
  });
}

export function readSelectorTerms(list: unknown): NodeSelectorTerm[] {
  return items(list).map((item) =>
    withoutNulls({
      matchExpressions: readRequirements(fields(item).matchExpressions),
      matchFields: readRequirements(fields(item).matchFields),
    }),
  );
}

export function readLabelSelector(selector: unknown): LabelSelector | null {
  if (selector == null) return null;
  const { matchLabels, matchExpressions } = fields(selector);
  return withoutNulls({
    matchLabels: matchLabels == null ? null : stringMap(matchLabels),
    matchExpressions: readRequirements(matchExpressions),
  });
}

export function readResources(quantities: unknown): Resources {
  return resourcesOf(fields(quantities) as Quantities);
}

/** For annotations and custom resources, which may hold any text. One must not keep the others from being read. */
export function unlessMalformed(read: () => Resources): Resources {
  try {
    return read();
  } catch (error) {
    if (error instanceof InvalidInput) return {};
    throw error;
  }
}

export function readRequirements(list: unknown): Requirement[] | null {
  if (items(list).length === 0) return null;
  return items(list).map((item) => {
    const { key, operator, values } = fields(item);
    const requirement = { key: text(key) ?? '', operator: text(operator) ?? '' };
    if (items(values).length === 0) return requirement;
    return { ...requirement, values: texts(values) };
  });
}

function withoutNulls(object: Fields): object {
  const kept: Record<string, unknown> = {};
  for (const key in object) if (object[key] != null && key !== '__proto__') kept[key] = object[key];
  return kept;
}
