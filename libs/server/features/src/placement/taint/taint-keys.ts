import { Injectable } from '@nestjs/common';
import { listTaintCarriers, listTaintKeys } from '@taintdeck/contract';
import { Fleet } from '@taintdeck/fleet';
import { Handles, pageOf, type Call, type Reply } from '@taintdeck/platform';
import { poolLabelOf, poolOf } from '@taintdeck/scheduling';
import { kept } from '@taintdeck/scheduling/kept';
import { dated } from './dated-taint';
import { formsShown, keyUsageOf } from './key-usage';

/** Taint keys across the fleet, from the recorded nodes alone. */
@Injectable()
export class TaintKeys {
  constructor(private readonly fleet: Fleet) {}

  @Handles(listTaintKeys)
  async list({ actor, params }: Call<typeof listTaintKeys>): Promise<Reply<typeof listTaintKeys>> {
    const { read, missing } = await this.fleet.nodesOfEach(actor, params);
    const part = params.search?.toLowerCase() ?? '';
    const rows = new Map<
      string,
      { key: string; effects: Set<string>; nodeCount: number; clusters: string[] }
    >();
    for (const { cluster, nodes } of read) {
      for (const [key, { forms, nodeCount }] of keyUsageOf(nodes)) {
        if (!key.toLowerCase().includes(part)) continue;
        const row = kept(rows, key, () => ({ key, effects: new Set<string>(), nodeCount: 0, clusters: [] }));
        for (const { effect } of forms.values()) row.effects.add(effect);
        row.nodeCount += nodeCount;
        row.clusters.push(cluster.name);
      }
    }
    const { items, nextCursor } = pageOf([...rows.values()], ({ key }) => [key], params);
    return { items: items.map((row) => ({ ...row, effects: [...row.effects].sort() })), nextCursor, missing };
  }

  @Handles(listTaintCarriers)
  async carriers({
    actor,
    params,
  }: Call<typeof listTaintCarriers>): Promise<Reply<typeof listTaintCarriers>> {
    const { read, missing } = await this.fleet.nodesOfEach(actor, params);
    const isIt = ({ key }: { key: string }): boolean => key === params.key;
    const carrying = read.filter(({ nodes }) => keyUsageOf(nodes).has(params.key));
    const rows = carrying.flatMap(({ cluster, nodes }) => {
      const poolLabel = poolLabelOf({ settings: cluster.settings, nodes });
      return nodes
        .filter(({ taints }) => taints.some(isIt))
        .map((node) => ({ cluster: cluster.name, node, poolLabel }));
    });
    const forms = new Map(
      carrying.flatMap(({ nodes }) => [...(keyUsageOf(nodes).get(params.key)?.forms ?? [])]),
    );
    const { items, nextCursor } = pageOf(rows, ({ cluster, node }) => [cluster, node.name], params);
    return {
      items: items.map(({ cluster, node, poolLabel }) => ({
        cluster,
        node: node.name,
        pool: poolOf(node, poolLabel),
        taints: node.taints.filter(isIt).map((taint) => dated(taint, node)),
      })),
      nextCursor,
      total: rows.length,
      clusters: carrying.map(({ cluster }) => cluster.name),
      taints: [...forms.values()].slice(0, formsShown),
      missing,
    };
  }
}
