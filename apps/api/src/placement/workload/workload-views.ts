import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { DraftOf, getWorkload, getWorkloadRoom, listWorkloadPods, ParamsOf } from '@taintdeck/contract';
import {
  effectiveTolerations,
  explainPod,
  freeCapacity,
  judgeGroup,
  managerOf,
  nodeGroupsOf,
  placementOf,
  requestsOfWorkload,
  statesCapacity,
  shortResources,
  subjectOf,
  type ClusterState,
} from '@taintdeck/scheduling';
import type { Actor } from '../../access/actor';
import { ClusterStates } from '../../clusters/cluster-states';
import { Fleet, type VisibleCluster } from '../../clusters/fleet';
import { pageOf } from '../../transport/cursor';
import { DomainError } from '../../transport/domain-error';
import { findWorkload } from '../find-subject';
import { placementIn } from '../group-verdicts';
import { isActive, PodCensus } from '../pod-census';
import { knowsPods, unknownPartsOf, unreadableKind } from '../unknown-parts';
import { pendingPodsOf } from './pending-pods';
import { liveTolerationsOf } from './pod-variants';

const nodesPerTurn = 250;

@Injectable()
export class WorkloadViews {
  constructor(
    private readonly fleet: Fleet,
    private readonly states: ClusterStates,
  ) {}

  async view(actor: Actor, params: ParamsOf<typeof getWorkload>): Promise<DraftOf<typeof getWorkload>> {
    const cluster = await this.fleet.cluster(actor, params.cluster, params.at);
    const state = await this.fleet.state(cluster, params.at);
    const { owner: workload } = findWorkload(cluster, state, params);
    const { controller, idle, specSource, spec } = workload;
    const { nodeSelector, requiredAffinity, nodeName, runtimeClassName, unmodelled } = spec;
    const census = new PodCensus(state);
    const tally = census.tally(workload);
    const pods = knowsPods(state) ? state.podsOf(workload).filter(isActive) : null;
    return {
      cluster: cluster.name,
      workload: subjectOf(workload),
      idle,
      // History records a workload when its placement changes, not when it scales.
      replicas: params.at === undefined ? (controller?.replicas ?? null) : null,
      specSource,
      manager: (controller && managerOf(controller)) ?? null,
      nodeSelector,
      requiredAffinity,
      nodeName,
      runtimeClassName,
      unmodelled,
      declared: spec.tolerations,
      tolerations: effectiveTolerations(state, workload),
      liveTolerations: pods && liveTolerationsOf(state, workload, pods),
      nodeCount: state.nodes.length,
      eligibleNodeCount: placementOf(state).eligibleCount(workload),
      running: tally.running,
      pendingCount: tally.pending,
      problems: tally.problems,
      groups: census.groups.map((group) => placementIn(state, workload, group, tally.runningIn(group))),
      pending: pods && pendingPodsOf(state, workload, pods),
      unknown: unknownPartsOf(cluster, state, params.at),
    };
  }

  async pods(
    actor: Actor,
    params: ParamsOf<typeof listWorkloadPods>,
  ): Promise<DraftOf<typeof listWorkloadPods>> {
    const cluster = await this.fleet.cluster(actor, params.cluster);
    const state = await this.withPods(cluster);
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

  async room(
    actor: Actor,
    params: ParamsOf<typeof getWorkloadRoom>,
  ): Promise<DraftOf<typeof getWorkloadRoom>> {
    const cluster = await this.fleet.cluster(actor, params.cluster);
    const { owner: workload } = findWorkload(cluster, await this.withPods(cluster), params);
    // Pods in namespaces that the caller may not see take room too.
    const whole = await this.states.current(cluster);
    const requests = requestsOfWorkload(whole, workload);
    const groups = [];
    let visited = 0;
    for (const group of nodeGroupsOf(whole)) {
      const nodes = judgeGroup(whole, workload, group)
        .flatMap((part) => (part.verdict.schedulable ? part.nodes() : []))
        .filter(statesCapacity);
      const shortages: string[][] = [];
      for (const node of nodes) {
        shortages.push(shortResources(requests, freeCapacity(whole, node) ?? {}));
        if (++visited % nodesPerTurn === 0) await nextTurn();
      }
      groups.push({
        id: group.id,
        eligibleNodeCount: nodes.length,
        nodesWithRoom: shortages.filter((short) => short.length === 0).length,
        short: [...new Set(shortages.flat())].sort(),
      });
    }
    return { requests, groups: groups.filter(({ eligibleNodeCount }) => eligibleNodeCount > 0) };
  }

  private async withPods(cluster: VisibleCluster): Promise<ClusterState> {
    const state = await this.fleet.state(cluster);
    if (!knowsPods(state)) throw new DomainError('conflict', unreadableKind(cluster, 'Pod'));
    return state;
  }
}
