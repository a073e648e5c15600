import { Injectable } from '@nestjs/common';
import { listNodes, listPools, type ParamsOf } from '@taintdeck/contract';
import { Fleet, type UnreadCluster, type VisibleCluster } from '@taintdeck/fleet';
import { Handles, pageOf, type Actor, type Call, type Reply } from '@taintdeck/platform';
import {
  formatTaint,
  matchesLabelSelector,
  oddNodes,
  parseLabelSelector,
  poolLabelOf,
  poolOf,
  type NodeRecord,
} from '@taintdeck/scheduling';
import { poolsOf, type NodeRow } from './pool-summary';

type NodeFilter = ParamsOf<typeof listPools>;

interface ClusterRows {
  readonly rows: readonly NodeRow[];
  readonly poolLabel: string | null;
}

/** Nodes and their taints across the fleet. */
@Injectable()
export class NodeInventory {
  constructor(private readonly fleet: Fleet) {}

  @Handles(listNodes)
  async nodes({ actor, params }: Call<typeof listNodes>): Promise<Reply<typeof listNodes>> {
    const { pool, pooled, oddFirst } = params;
    const passes = testOf(params);
    const { clusters, missing } = await this.read(actor, params);
    const isInPool = (row: NodeRow): boolean =>
      (pool === undefined || row.pool === pool) && (pooled === undefined || pooled === (row.pool !== null));
    const rows = clusters.flatMap((each) => each.rows).filter((row) => passes(row) && isInPool(row));
    const keyOf = ({ cluster, node, odd }: NodeRow): string[] => [
      cluster,
      oddFirst && !odd ? 'usual' : '',
      node.name,
    ];
    const { items, nextCursor } = pageOf(rows, keyOf, params);
    return {
      items: items.map(({ node, ...row }) => ({ ...node, ...row })),
      nextCursor,
      total: rows.length,
      missing,
    };
  }

  @Handles(listPools)
  async pools({ actor, params }: Call<typeof listPools>): Promise<Reply<typeof listPools>> {
    const passes = testOf(params);
    const { clusters, missing } = await this.read(actor, params);
    const pools = clusters.flatMap(({ rows, poolLabel }) => poolsOf(rows.filter(passes), rows, poolLabel));
    const page = pageOf(
      pools,
      ({ cluster, name }) => [cluster, name === null ? 'unpooled' : '', name ?? ''],
      params,
    );
    return { ...page, total: pools.length, missing };
  }

  private async read(
    actor: Actor,
    filter: NodeFilter,
  ): Promise<{ clusters: ClusterRows[]; missing: UnreadCluster[] }> {
    const { read, missing } = await this.fleet.nodesOfEach(actor, filter);
    return { clusters: read.map(({ cluster, nodes }) => rowsOf(cluster, nodes)), missing };
  }
}

function rowsOf({ name, settings }: VisibleCluster, nodes: readonly NodeRecord[]): ClusterRows {
  const poolLabel = poolLabelOf({ settings, nodes });
  const odd = oddNodes(nodes, poolLabel);
  const rows = nodes.map((node) => ({
    cluster: name,
    node,
    pool: poolOf(node, poolLabel),
    odd: odd.has(node.name),
  }));
  return { rows, poolLabel };
}

function testOf({ selector, search, key, effect, tainted }: NodeFilter): (row: NodeRow) => boolean {
  const labels = selector === undefined ? null : parseLabelSelector(selector);
  const part = search?.toLowerCase();
  return ({ node, pool }) =>
    (labels === null || matchesLabelSelector(labels, node.labels)) &&
    (tainted === undefined || tainted === node.taints.length > 0) &&
    ((key ?? effect) === undefined ||
      node.taints.some(
        (taint) => (key ?? taint.key) === taint.key && (effect ?? taint.effect) === taint.effect,
      )) &&
    (part === undefined ||
      [node.name, pool ?? '', ...node.taints.map(formatTaint)].some((text) =>
        text.toLowerCase().includes(part),
      ));
}
