import { Injectable } from '@nestjs/common';
import type { DraftOf, explainCell, explainPlacement, ParamsOf } from '@taintdeck/contract';
import { explain, explainPod } from '@taintdeck/scheduling';
import type { Actor } from '../access/actor';
import { Fleet } from '../clusters/fleet';
import { DomainError } from '../transport/domain-error';
import { findNode, findWorkload } from './find-subject';
import { placementIn, verdictView } from './group-verdicts';
import { nodeColumn } from './matrix/columns';
import { PodCensus } from './pod-census';

@Injectable()
export class Explanations {
  constructor(private readonly fleet: Fleet) {}

  async onNode(
    actor: Actor,
    params: ParamsOf<typeof explainPlacement>,
  ): Promise<DraftOf<typeof explainPlacement>> {
    const cluster = await this.fleet.cluster(actor, params.cluster, params.at);
    const state = await this.fleet.state(cluster, params.at);
    const node = findNode(cluster, state, params.node);
    const { named, pod } = findWorkload(cluster, state, params);
    return verdictView(pod ? explainPod(state, pod, node) : explain(state, named, node));
  }

  async inGroup(actor: Actor, params: ParamsOf<typeof explainCell>): Promise<DraftOf<typeof explainCell>> {
    const cluster = await this.fleet.cluster(actor, params.cluster, params.at);
    const state = await this.fleet.state(cluster, params.at);
    const { owner, named } = findWorkload(cluster, state, params);
    const census = new PodCensus(state);
    const group = census.groups.find(({ id }) => id === params.group);
    const node = group?.nodes.find(({ name }) => name === params.node);
    if (!group || node?.name !== params.node) throw new DomainError('not-found', 'node_group_unknown');
    const column = node ? nodeColumn(group, node) : group;
    return placementIn(state, named, column, census.tally(owner).runningIn(column));
  }
}
