import { Injectable } from '@nestjs/common';
import { explainCell, explainPlacement } from '@taintdeck/contract';
import { DomainError, Handles, type Call, type Reply } from '@taintdeck/platform';
import { explain, explainPod } from '@taintdeck/scheduling';
import { findNode, findWorkload } from './common/find-subject';
import { nowFor } from './common/fit-now';
import { placementIn, verdictView } from './common/group-verdicts';
import { nodeColumn } from './matrix/columns';
import { PlacementStates } from './common/placement-states';
import { PodCensus } from './common/pod-census';

@Injectable()
export class Explanations {
  constructor(private readonly states: PlacementStates) {}

  @Handles(explainPlacement)
  async onNode({ actor, params }: Call<typeof explainPlacement>): Promise<Reply<typeof explainPlacement>> {
    const { cluster, visible, whole } = await this.states.read(actor, params);
    const node = findNode(cluster, visible, params.node);
    const found = findWorkload(cluster, visible, params);
    const { named, pod } = found;
    const judged = pod ? explainPod(whole, pod, node) : explain(whole, named, node);
    const { name, taints, unschedulable } = node;
    const alone = { id: name, name, pool: null, taints, unschedulable, nodes: [node] };
    return verdictView(named, judged, alone, nowFor(whole, found, params.at));
  }

  @Handles(explainCell)
  async inGroup({ actor, params }: Call<typeof explainCell>): Promise<Reply<typeof explainCell>> {
    const { cluster, visible, whole } = await this.states.read(actor, params);
    const found = findWorkload(cluster, visible, params);
    const census = new PodCensus(whole);
    const group = census.groups.find(({ id }) => id === params.group);
    const node = group?.nodes.find(({ name }) => name === params.node);
    if (!group || node?.name !== params.node) throw new DomainError('not-found', 'node_group_unknown');
    const column = node ? nodeColumn(group, node) : group;
    const running = census.tally(found.owner).runningIn(column);
    return placementIn(whole, found.named, column, running, nowFor(whole, found, params.at));
  }
}
