import type { Pool } from '@taintdeck/contract';
import { compareText, formatTaint, groupBy, type NodeRecord } from '@taintdeck/scheduling';

export interface NodeRow {
  readonly cluster: string;
  readonly node: NodeRecord;
  readonly pool: string | null;
  readonly odd: boolean;
}

/** Folds one cluster's rows by pool. `all` is the cluster's every row, whatever filter gave `rows`. */
export function poolsOf(rows: readonly NodeRow[], all: readonly NodeRow[], poolLabel: string | null): Pool[] {
  return [...groupBy(rows, ({ pool }) => pool)].map(([name, nodes]) => ({
    cluster: nodes[0].cluster,
    name,
    selector: name === null ? null : selectorOf(name, nodes, all, poolLabel),
    nodeCount: nodes.length,
    cordonedCount: nodes.filter(({ node }) => node.unschedulable).length,
    oddCount: nodes.filter(({ odd }) => odd).length,
    taints: countTaints(nodes),
  }));
}

function countTaints(rows: readonly NodeRow[]): Pool['taints'] {
  const taints = rows.flatMap(({ node }) => node.taints);
  return [...groupBy(taints, formatTaint)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, alike]) => ({ taint: alike[0], nodeCount: alike.length }));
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
