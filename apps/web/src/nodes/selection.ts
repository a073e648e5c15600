import type { Node, Pool } from '@taintdeck/contract';
import type { TaintTarget } from '../navigation/taint-handover';
import { nodeKey, partsOfKey, poolKey } from './row-keys';

export type Ticked = 'all' | 'some' | 'none';

/** Keys of pools and nodes. A node's key within a ticked pool is an exception to it. */
export class Selection {
  private readonly pools = new Set<string>();
  private readonly nodesByPool = new Map<string, Set<string>>();

  constructor(private readonly keys: readonly string[]) {
    for (const { pool, node } of keys.map(partsOfKey)) {
      if (node === '') this.pools.add(pool);
      else this.nodesByPool.set(pool, (this.nodesByPool.get(pool) ?? new Set<string>()).add(node));
    }
  }

  hasNode(node: Node): boolean {
    const { pool } = partsOfKey(nodeKey(node));
    return this.pools.has(pool) !== (this.nodesByPool.get(pool)?.has(node.name) ?? false);
  }

  tickOf(pools: readonly Pool[]): Ticked {
    const keys = pools.map(poolKey);
    if (keys.some((key) => this.nodesByPool.has(key))) return 'some';
    const ticked = keys.filter((key) => this.pools.has(key)).length;
    if (ticked === 0) return 'none';
    return ticked === keys.length ? 'all' : 'some';
  }

  toggledNode(node: Node): string[] {
    const key = nodeKey(node);
    return this.keys.includes(key) ? this.keys.filter((one) => one !== key) : [...this.keys, key];
  }

  toggledPools(pools: readonly Pool[]): string[] {
    const toggled = new Set(pools.map(poolKey));
    const others = this.keys.filter((key) => !toggled.has(partsOfKey(key).pool));
    return this.tickOf(pools) === 'all' ? others : [...others, ...toggled];
  }

  /** A ticked pool means the nodes that it shows, so only single nodes outlast a change of filter. */
  singleNodes(): string[] {
    return this.keys.filter((key) => !this.pools.has(partsOfKey(key).pool));
  }

  countIn(shown: readonly Pool[]): { readonly nodes: number; readonly clusters: number } {
    const counts = [
      ...this.tickedOf(shown).map(({ pool, except }) => ({
        ...pool,
        nodeCount: pool.nodeCount - except.size,
      })),
      ...this.singleNodes().map((key) => ({ ...partsOfKey(key), nodeCount: 1 })),
    ].filter(({ nodeCount }) => nodeCount > 0);
    return {
      nodes: counts.reduce((sum, { nodeCount }) => sum + nodeCount, 0),
      clusters: new Set(counts.map(({ cluster }) => cluster)).size,
    };
  }

  /** A whole pool becomes its selector, shared between clusters. Anything less is named node by node. */
  async targetsIn(
    shown: readonly Pool[],
    isWhole: (pool: Pool) => boolean,
    namesIn: (pool: Pool) => Promise<string[]>,
  ): Promise<TaintTarget[]> {
    const clustersBySelector = new Map<string, string[]>();
    const nodesByCluster = new Map<string, string[]>();
    const add = (lists: Map<string, string[]>, key: string, values: string[]): void => {
      if (values.length > 0) lists.set(key, [...(lists.get(key) ?? []), ...values]);
    };
    for (const { pool, except } of this.tickedOf(shown)) {
      if (pool.selector !== null && except.size === 0 && isWhole(pool)) {
        add(clustersBySelector, pool.selector, [pool.cluster]);
      } else {
        const names = (await namesIn(pool)).filter((name) => !except.has(name));
        add(nodesByCluster, pool.cluster, names);
      }
    }
    for (const { cluster, node } of this.singleNodes().map(partsOfKey)) add(nodesByCluster, cluster, [node]);
    return [
      ...[...clustersBySelector].map(([selector, clusters]) => ({ clusters, selector })),
      ...[...nodesByCluster].map(([cluster, nodes]) => ({ clusters: [cluster], nodes })),
    ];
  }

  private tickedOf(shown: readonly Pool[]): { pool: Pool; except: ReadonlySet<string> }[] {
    return shown
      .filter((pool) => this.pools.has(poolKey(pool)))
      .map((pool) => ({ pool, except: this.nodesByPool.get(poolKey(pool)) ?? new Set() }));
  }
}
