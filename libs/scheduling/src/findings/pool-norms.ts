import { groupBy } from '../group-by';
import type { NodeRecord, Taint } from '../model';
import type { Nodes } from '../placement/node-classes';
import { lastingTaints } from '../platforms/known-taints';
import { poolOf } from '../platforms/pools';
import { taintsKey } from '../taints/taint';

export interface OddNode {
  readonly node: NodeRecord;
  readonly pool: string;
  readonly poolSize: number;
  /** The lasting taints of most of its pool, and how many nodes have just those. */
  readonly usual: readonly Taint[];
  readonly usualCount: number;
}

const cache = new WeakMap<Nodes, { poolLabel: string | null; odd: readonly OddNode[] }>();

/** A pool in which no set of taints has more than half of the nodes has no norm, and so no odd node. */
export function oddNodesOf(nodes: Nodes, poolLabel: string | null): readonly OddNode[] {
  const cached = cache.get(nodes);
  if (cached?.poolLabel === poolLabel) return cached.odd;
  const odd = [...groupBy(nodes, (node) => poolOf(node, poolLabel))].flatMap(([pool, members]) => {
    if (pool === null) return [];
    const camps = [...groupBy(members, (node) => taintsKey(lastingTaints(node))).values()];
    const most = camps.find((camp) => camp.length * 2 > members.length);
    if (!most?.[0]) return [];
    const norm = { pool, poolSize: members.length, usual: lastingTaints(most[0]), usualCount: most.length };
    return camps.flatMap((camp) => (camp === most ? [] : camp.map((node) => ({ node, ...norm }))));
  });
  cache.set(nodes, { poolLabel, odd });
  return odd;
}

/** The names of the nodes whose lasting taints differ from those of most of their pool. */
export function oddNodes(nodes: Nodes, poolLabel: string | null): ReadonlySet<string> {
  return new Set(oddNodesOf(nodes, poolLabel).map(({ node }) => node.name));
}
