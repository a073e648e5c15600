import type { Labels } from '@taintdeck/scheduling';

/** Readers for untyped JSON. Manifests leave fields out, null them, and write strings as numbers. */
export type Fields = Readonly<Record<string, unknown>>;

const noFields: Fields = Object.freeze({});
const noItems: readonly unknown[] = Object.freeze([]);

export function fields(value: unknown): Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : noFields;
}

export function fieldsAt(value: unknown, ...path: string[]): Fields {
  let current = fields(value);
  for (const key of path) current = fields(current[key]);
  return current;
}

export function items(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : noItems;
}

/** No database or terminal takes these. Kubernetes refuses them in every field that Taintdeck writes. */
const unstorable = /\0|\p{Surrogate}/gu;

/** Null for the empty string too, which Kubernetes does not tell from an absent one. */
export function text(value: unknown): string | null {
  if (typeof value === 'string') return value === '' ? null : value.replace(unstorable, '\ufffd');
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  return value instanceof Date ? value.toISOString() : null;
}

export function count(value: unknown): number | null {
  return typeof value === 'number' && Number.isFinite(value) ? value : null;
}

/** Sorted by key, so that equal maps serialise alike. */
export function stringMap(value: unknown): Labels {
  const map = fields(value);
  return Object.fromEntries(
    Object.keys(map)
      .sort()
      .map((key) => [text(key) ?? '', text(map[key]) ?? '']),
  );
}

export function texts(value: unknown): string[] {
  return items(value).map((item) => text(item) ?? '');
}

/** An annotation of the form `key=value,key=value`. An entry without a value's sign is dropped. */
export function labelList(value: unknown): Labels {
  const entries = (text(value) ?? '').split(',').map((entry) => entry.split('=').map((part) => part.trim()));
  return stringMap(Object.fromEntries(entries.filter((entry) => entry.length === 2 && entry[0] !== '')));
}

type OptionalKey<Shape> = { [Key in keyof Shape]-?: undefined extends Shape[Key] ? Key : never }[keyof Shape];

/** The optional fields of a record, less those that are null, false or an empty list. */
export function withoutDefaults<Shape>(values: {
  readonly [Key in OptionalKey<Shape>]: Shape[Key] | null | false;
}): Pick<Shape, OptionalKey<Shape>> {
  const kept: Record<string, unknown> = {};
  for (const key in values) {
    const value = (values as Fields)[key];
    if (value != null && value !== false && !(Array.isArray(value) && value.length === 0)) kept[key] = value;
  }
  return kept as Pick<Shape, OptionalKey<Shape>>;
}

export function isEmpty(object: object): boolean {
  return Object.keys(object).length === 0;
}
