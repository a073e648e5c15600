import type { ClusterRecord } from '@taintdeck/scheduling';
import type { Fields } from './fields';

/** Whether two records are equal apart from their resourceVersion. */
export function sameRecord(a: ClusterRecord, b: ClusterRecord): boolean {
  return sameValue(a, b, 'resourceVersion');
}

/** Equality of JSON values, whatever their key order. Interned parts are settled by identity. */
export function sameValue(a: unknown, b: unknown, ignoredKey?: string): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a) !== Array.isArray(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every(
      (key) =>
        key === ignoredKey || (Object.hasOwn(b, key) && sameValue((a as Fields)[key], (b as Fields)[key])),
    )
  );
}
