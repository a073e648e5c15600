import { sameValue, type ClusterRecord } from '@taintdeck/scheduling';

/** Whether two records are equal apart from their resourceVersion. */
export function sameRecord(a: ClusterRecord, b: ClusterRecord): boolean {
  return sameValue(a, b, 'resourceVersion');
}
