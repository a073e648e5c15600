import type { Node, Pool } from '@taintdeck/contract';

// Neither a cluster's name nor a label's value can hold `*`, and no label's value is `~`.
export const poolKey = ({ cluster, name }: Pick<Pool, 'cluster' | 'name'>): string =>
  `${cluster}*${name ?? '~'}`;

export const nodeKey = ({ cluster, pool, name }: Node): string =>
  `${poolKey({ cluster, name: pool })}*${name}`;

/** `node` is empty in the key of a pool. */
export function partsOfKey(key: string): { cluster: string; pool: string; node: string } {
  const [cluster = '', pool = '', ...node] = key.split('*');
  return { cluster, pool: `${cluster}*${pool}`, node: node.join('*') };
}
