import type { Page } from '@taintdeck/contract';
import { compareKeys, decodeCursor, encodeCursor } from '@taintdeck/platform';
import type { Workload } from '@taintdeck/scheduling';
import { z } from 'zod';

export function sortKeyOf({ namespace, name, kind }: Workload): string[] {
  return [namespace, name, kind];
}

/** Unlike `pageOf`, this relies on the order that a state's workloads already have. */
export function workloadPage(
  workloads: readonly Workload[],
  { limit, cursor }: { readonly limit: number; readonly cursor?: string },
  firstRow = 0,
): Page<Workload> {
  const after = cursor === undefined ? null : decodeCursor(cursor, z.array(z.string()));
  const start = after ? workloads.findIndex((workload) => compareKeys(sortKeyOf(workload), after) > 0) : 0;
  const first = Math.max(start, firstRow);
  const items = start === -1 ? [] : workloads.slice(first, first + limit);
  const last = items.at(-1);
  return { items, nextCursor: last && last !== workloads.at(-1) ? encodeCursor(sortKeyOf(last)) : null };
}
