import type { NodeRecord, Taint } from '../model';
import { type KnownTaint, type KnownTaintRow, knownTaintTable } from './known-taint-table';

const rowsByKey = new Map<string, KnownTaintRow[]>();
for (const row of knownTaintTable) {
  for (const key of row.keys) rowsByKey.set(key, [...(rowsByKey.get(key) ?? []), row]);
}

/** Ownership is by key and effect: the node controller leaves a hand-added `disk-pressure:NoExecute` alone. */
export function knownTaint({ key, effect }: Pick<Taint, 'key' | 'effect'>): KnownTaint | undefined {
  const rows = rowsByKey.get(key) ?? rowsByKey.get(`${key.slice(0, key.indexOf('/') + 1)}*`);
  return rows?.find(({ effects }) => effects === null || effects.includes(effect))?.known;
}

/** Whether the taint reserves its node for certain workloads, rather than report a passing condition. */
export function isDedicated(taint: Pick<Taint, 'key' | 'effect'>): boolean {
  return (taint.effect === 'NoSchedule' || taint.effect === 'NoExecute') && !knownTaint(taint)?.transient;
}

/** Leaves out what comes and goes with a node's condition, its start or its end. */
export function lastingTaints({ taints }: Pick<NodeRecord, 'taints'>): Taint[] {
  return taints.filter((taint) => !knownTaint(taint)?.transient);
}
