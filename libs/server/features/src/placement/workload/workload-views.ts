import { Injectable } from '@nestjs/common';
import { getWorkload, getWorkloadRoom, listWorkloadPods } from '@taintdeck/contract';
import {
  DomainError,
  Handles,
  inSlices,
  pageOf,
  type Actor,
  type Call,
  type Reply,
} from '@taintdeck/platform';
import {
  admissionNotes,
  effectiveTolerations,
  explainPod,
  managerOf,
  placementOf,
  schedulerOf,
  subjectOf,
  unjudgedParts,
  whyUneditable,
} from '@taintdeck/scheduling';
import { findWorkload } from '../common/find-subject';
import { nowFor } from '../common/fit-now';
import { placementIn } from '../common/group-verdicts';
import { PlacementStates, type PlacementState } from '../common/placement-states';
import { isActive, PodCensus } from '../common/pod-census';
import { knowsPods, unknownPartsOf, unreadableKind } from '../common/unknown-parts';
import { ClosingChanges } from './closing-changes';
import { pendingPodsOf } from './pending-pods';
import { liveTolerationsOf } from './pod-variants';
import { roomSteps } from './room';

@Injectable()
export class WorkloadViews {
  constructor(
    private readonly states: PlacementStates,
    private readonly history: ClosingChanges,
  ) {}

  @Handles(getWorkload)
  async view({ actor, params }: Call<typeof getWorkload>): Promise<Reply<typeof getWorkload>> {
    const read = await this.states.read(actor, params);
    const { cluster, visible, whole: state } = read;
    const { owner: workload } = findWorkload(cluster, visible, params);
    const { controller, idle, injected, specSource, spec } = workload;
    const isPresent = params.at === undefined;
    const nowOn = nowFor(state, { owner: workload, named: workload }, params.at);
    const { nodeSelector, requiredAffinity, nodeName, runtimeClassName, unmodelled } = spec;
    const census = new PodCensus(state);
    const tally = census.tally(workload);
    const pods = knowsPods(state) ? state.podsOf(workload).filter(isActive) : null;
    return {
      cluster: cluster.name,
      workload: subjectOf(workload),
      idle,
      // History records a workload when its placement changes, not when it scales.
      replicas: isPresent ? (controller?.replicas ?? null) : null,
      specSource,
      manager: (controller && managerOf(controller)) ?? null,
      nodeSelector,
      requiredAffinity,
      nodeName,
      runtimeClassName,
      unmodelled,
      scheduler: schedulerOf(workload) ?? null,
      notJudged: isPresent ? unjudgedParts(state, workload) : [],
      injected: injected ? { requiredAffinity: null, schedulerName: null, ...injected } : null,
      admission: admissionNotes(state),
      declared: spec.tolerations,
      uneditable: whyUneditable(state, subjectOf(workload)),
      tolerations: effectiveTolerations(state, workload),
      liveTolerations: pods && liveTolerationsOf(state, workload, pods),
      nodeCount: state.nodes.length,
      eligibleNodeCount: placementOf(state).eligibleCount(workload),
      running: tally.running,
      pendingCount: tally.pending,
      problems: tally.problems,
      groups: census.groups.map((group) =>
        placementIn(state, workload, group, tally.runningIn(group), nowOn),
      ),
      unknown: unknownPartsOf(cluster, state, params.at),
      pending: pods && (await pendingPodsOf(read, pods, this.history)),
    };
  }

  @Handles(listWorkloadPods)
  async pods({ actor, params }: Call<typeof listWorkloadPods>): Promise<Reply<typeof listWorkloadPods>> {
    const { cluster, visible: state } = await this.withPods(actor, params.cluster);
    const pods = state.podsOf(findWorkload(cluster, state, params).owner);
    const { items, nextCursor } = pageOf(pods, ({ name }) => [name], params);
    return {
      items: items.map((pod) => {
        const node = pod.nodeName === null ? undefined : state.node(pod.nodeName);
        const evictedAfterSeconds = node ? explainPod(state, pod, node).evictedAfterSeconds : null;
        return { ...pod, node: pod.nodeName, evictedAfterSeconds };
      }),
      nextCursor,
      total: pods.length,
    };
  }

  @Handles(getWorkloadRoom)
  async room({ actor, params }: Call<typeof getWorkloadRoom>): Promise<Reply<typeof getWorkloadRoom>> {
    const { cluster, visible, whole } = await this.withPods(actor, params.cluster);
    return (await inSlices(roomSteps(whole, findWorkload(cluster, visible, params).owner))).result;
  }

  private async withPods(actor: Actor, cluster: string): Promise<PlacementState> {
    const read = await this.states.read(actor, { cluster });
    if (!knowsPods(read.whole)) throw new DomainError('conflict', unreadableKind(read.cluster, 'Pod'));
    return read;
  }
}
