import type { Node, Pool } from '@taintdeck/contract';
import { compareText, formatTaint, knownTaint, sameTaintIdentity, type Taint } from '@taintdeck/scheduling';

export const columnKey = ({ key, effect }: Taint): string => formatTaint({ key, effect });

/** One column for each key and effect; those in the most pools come first. */
export function taintColumns(pools: readonly Pool[]): Taint[] {
  const columns = new Map<string, { taint: Taint; pools: Set<Pool> }>();
  for (const pool of pools) {
    for (const { taint } of pool.taints) {
      const column = columns.get(columnKey(taint)) ?? {
        taint: { key: taint.key, effect: taint.effect },
        pools: new Set(),
      };
      columns.set(columnKey(taint), column);
      column.pools.add(pool);
    }
  }
  return [...columns]
    .sort(([aKey, a], [bKey, b]) => b.pools.size - a.pools.size || compareText(aKey, bKey))
    .map(([, { taint }]) => taint);
}

/** The taints that more than half of a pool carries. */
export function usualTaints(pool: Pool): Taint[] {
  return pool.taints.filter(({ nodeCount }) => nodeCount * 2 > pool.nodeCount).map(({ taint }) => taint);
}

/** How an odd node departs from its whole pool in one column. */
export function departure(node: Node, pool: Pool, column: Taint): 'missing' | 'unusual' | null {
  if (!node.odd || knownTaint(column)?.transient) return null;
  const own = node.taints.find((taint) => sameTaintIdentity(taint, column));
  const usual = usualTaints(pool).find((taint) => sameTaintIdentity(taint, column));
  if (own === undefined) return usual ? 'missing' : null;
  return usual && formatTaint(usual) === formatTaint(own) ? null : 'unusual';
}
