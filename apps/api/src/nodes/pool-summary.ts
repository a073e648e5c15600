import type { Pool } from '@taintdeck/contract';
import { formatTaint, type NodeRecord, type Taint } from '@taintdeck/scheduling';

export interface NodeRow {
  readonly cluster: string;
  readonly node: NodeRecord;
  readonly pool: string | null;
  readonly odd: boolean;
}

/** Folds one cluster's rows by pool. `all` is the cluster's every row, whatever filter gave `rows`. */
export function poolsOf(rows: readonly NodeRow[], all: readonly NodeRow[], poolLabel: string | null): Pool[] {
  const members = new Map<string | null, NodeRow[]>();
  for (const row of rows) {
    const earlier = members.get(row.pool);
    if (earlier) earlier.push(row);
    else members.set(row.pool, [row]);
  }
  return [...members].map(([name, nodes]) => ({
    cluster: nodes[0]?.cluster ?? '',
    name,
    selector: name === null ? null : selectorOf(name, nodes, all, poolLabel),
    nodeCount: nodes.length,
    cordonedCount: nodes.filter(({ node }) => node.unschedulable).length,
    oddCount: nodes.filter(({ odd }) => odd).length,
    taints: countTaints(nodes),
  }));
}

function countTaints(rows: readonly NodeRow[]): Pool['taints'] {
  const counts = new Map<string, { taint: Taint; nodeCount: number }>();
  for (const taint of rows.flatMap(({ node }) => node.taints)) {
    const count = counts.get(formatTaint(taint)) ?? { taint, nodeCount: 0 };
    count.nodeCount++;
    counts.set(formatTaint(taint), count);
  }
  return [...counts].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, count]) => count);
}

/** A cluster can mix the pool labels of two platforms. Null unless one label selects exactly this pool. */
function selectorOf(
  pool: string,
  [first]: readonly NodeRow[],
  all: readonly NodeRow[],
  poolLabel: string | null,
): string | null {
  const candidates = [poolLabel ?? '', ...Object.keys(first?.node.labels ?? {})];
  const label = candidates.find(
    (key) =>
      first?.node.labels[key] === pool &&
      all.every((row) => (row.node.labels[key] === pool) === (row.pool === pool)),
  );
  return label === undefined ? null : `${label}=${pool}`;
}
