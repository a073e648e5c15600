import { Injectable } from '@nestjs/common';
import { draftImpact, getWhatIf, listLosses, ListWindow } from '@taintdeck/contract';
import { faultFor, Fleet } from '@taintdeck/fleet';
import { withFault } from '@taintdeck/planning';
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
    const drafted = draftImpact([
      {
        cluster: cluster.name,
        impact: withFault(impact, fault && faultFor(cluster, fault)),
        observedAt,
        scope: cluster.scope,
      },
    ]);
    const window = new ListWindow({ listLimit });
    return {
      cluster: cluster.name,
      simulatedAt,
      nodeCount: nodes.length,
      nodesLeft,
      nodes: window.cut('nodes', nodes),
      impact: window.cutEach(drafted),
      omitted: window.omitted,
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
