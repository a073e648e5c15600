import { Injectable } from '@nestjs/common';
import { draftImpact, getWhatIf, listLosses } from '@taintdeck/contract';
import { faultFor, Fleet } from '@taintdeck/fleet';
import { Handles, pageOf, type Call, type Reply } from '@taintdeck/platform';
import { lossView, rankOf } from './loss-views';
import { Simulations } from './simulations';

/** Simulations as one reader may see them. */
@Injectable()
export class WhatIfViews {
  constructor(
    private readonly fleet: Fleet,
    private readonly simulations: Simulations,
  ) {}

  @Handles(getWhatIf)
  async impact({
    actor,
    params: { listLimit, ...choice },
    signal,
  }: Call<typeof getWhatIf>): Promise<Reply<typeof getWhatIf>> {
    const cluster = await this.fleet.cluster(actor, choice.cluster);
    const { result, simulatedAt, observedAt, fault } = await this.simulations.impact(cluster, choice, signal);
    const { nodes, nodesLeft, impact } = result;
    const unknown = [...(fault ? [faultFor(cluster, fault)] : []), ...impact.unknown];
    const drafted = draftImpact([
      {
        cluster: cluster.name,
        impact: { ...impact, unknown, complete: impact.complete && !fault },
        observedAt,
        sees: (namespace) => cluster.scope.sees(namespace),
      },
    ]);
    const [own, inImpact] = [cutLists({ nodes }, listLimit), cutLists(drafted, listLimit)];
    return {
      cluster: cluster.name,
      simulatedAt,
      nodeCount: nodes.length,
      nodesLeft,
      nodes: own.kept.nodes,
      impact: inImpact.kept,
      omitted: [...own.omitted, ...inImpact.omitted],
    };
  }

  @Handles(listLosses)
  async losses({
    actor,
    params: { cluster: name, listLimit, ...request },
    signal,
  }: Call<typeof listLosses>): Promise<Reply<typeof listLosses>> {
    const cluster = await this.fleet.cluster(actor, name);
    const { result, simulatedAt, observedAt, fault } = await this.simulations.table(cluster, signal);
    const { items, nextCursor } = pageOf(result, rankOf, request);
    const told = fault && faultFor(cluster, fault);
    return {
      items: items.map((loss) => lossView(loss, told, cluster.scope, listLimit)),
      nextCursor,
      total: result.length,
      simulatedAt,
      observedAt,
    };
  }
}

function cutLists<Fields extends object>(
  fields: Fields,
  limit: number,
): { kept: Fields; omitted: { list: string; count: number }[] } {
  const long = Object.entries(fields).filter(
    (field): field is [string, unknown[]] => Array.isArray(field[1]) && field[1].length > limit,
  );
  return {
    kept: {
      ...fields,
      ...Object.fromEntries(long.map(([list, entries]) => [list, entries.slice(0, limit)])),
    },
    omitted: long.map(([list, entries]) => ({ list, count: entries.length - limit })),
  };
}
