import type { Pool } from '@taintdeck/contract';

export type Row =
  | { readonly type: 'cluster'; readonly cluster: string; readonly pools: readonly Pool[] }
  | { readonly type: 'pool'; readonly pool: Pool; readonly open: boolean }
  | { readonly type: 'node'; readonly pool: Pool; readonly open: boolean; readonly index: number };

/** A folded pool still shows this many of its odd nodes. */
export const oddNodesShown = 3;

/** Every row's place follows from the pools' counts, so nodes need only be fetched when they scroll into view. */
export function layRows(pools: readonly Pool[], isOpen: (pool: Pool) => boolean): Row[] {
  const rows: Row[] = [];
  let siblings: Pool[] = [];
  for (const pool of pools) {
    if (siblings[0]?.cluster !== pool.cluster) {
      siblings = [];
      rows.push({ type: 'cluster', cluster: pool.cluster, pools: siblings });
    }
    siblings.push(pool);
    const open = isOpen(pool);
    rows.push({ type: 'pool', pool, open });
    const count = open ? pool.nodeCount : Math.min(pool.oddCount, oddNodesShown);
    for (let index = 0; index < count; index++) rows.push({ type: 'node', pool, open, index });
  }
  return rows;
}

export function totalOf(pools: readonly Pool[], count: 'nodeCount' | 'oddCount' | 'cordonedCount'): number {
  return pools.reduce((sum, pool) => sum + pool[count], 0);
}
