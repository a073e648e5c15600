import { Injectable } from '@nestjs/common';
import { getNode, listNodeCandidates, type Draft, type podOnNode } from '@taintdeck/contract';
import { Fleet, orMissing } from '@taintdeck/fleet';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import {
  byName,
  explainPod,
  findSorted,
  freeCapacity,
  placementOf,
  platformOf,
  podTolerations,
  poolLabelOf,
  poolOf,
  subjectOf,
  type ClusterState,
  type NodeRecord,
  type PodRecord,
  type Resources,
  type Toleration,
  type Verdict,
  type Workload,
} from '@taintdeck/scheduling';
import { kept } from '@taintdeck/scheduling/kept';
import { findNode } from '../common/find-subject';
import { PlacementStates } from '../common/placement-states';
import { isActive } from '../common/pod-census';
import { dated, type DatedTaint } from '../taint/dated-taint';
import { knowsPods, unknownPartsOf } from '../common/unknown-parts';
import { workloadPage } from '../common/workload-page';
import { estimateEviction } from './eviction-estimate';

@Injectable()
export class NodeViews {
  constructor(
    private readonly fleet: Fleet,
    private readonly states: PlacementStates,
  ) {}

  @Handles(getNode)
  async view({ actor, params }: Call<typeof getNode>): Promise<Reply<typeof getNode>> {
    const { at } = params;
    const cluster = await this.fleet.cluster(actor, params.cluster, at);
    const versions = await orMissing(cluster, this.fleet.nodes(cluster, at), []);
    const { visible: state, whole } = await this.states.of(cluster, at);
    const node = findNode(cluster, state, params.node);
    const { name, labels, unschedulable, createdAt } = node;
    const recorded = findSorted(versions ?? [], { name }, byName);
    const taints = node.taints.map((taint) =>
      dated(taint, recorded?.uid === node.uid ? recorded : undefined),
    );
    return {
      cluster: cluster.name,
      name,
      labels,
      unschedulable,
      createdAt,
      pool: poolOf(node, poolLabelOf(state)),
      platform: platformOf(node) ?? null,
      ready: at === undefined ? node.ready : null,
      allocatable: at === undefined ? node.allocatable : null,
      free: at === undefined ? freeOn(whole, node, cluster.scope.everything) : null,
      taints,
      pods: knowsPods(state) ? state.podsOn(name).map((pod) => podRow(state, pod, node, taints)) : null,
      unknown: unknownPartsOf(cluster, state, at),
    };
  }

  @Handles(listNodeCandidates)
  async candidates({
    actor,
    params,
  }: Call<typeof listNodeCandidates>): Promise<Reply<typeof listNodeCandidates>> {
    const { cluster, visible: state } = await this.states.read(actor, params);
    const node = findNode(cluster, state, params.node);
    const present = new Set(
      state
        .podsOn(node.name)
        .filter(isActive)
        .map((pod) => state.workloadOf(pod).uid),
    );
    const placement = placementOf(state);
    const byClass = new Map<object, Verdict>();
    const verdictOf = (workload: Workload): Verdict =>
      kept(byClass, placement.classOf(workload), () => placement.verdict(workload, node));
    const candidates = state.workloads.filter(
      (workload) => !workload.idle && !present.has(workload.uid) && verdictOf(workload).schedulable,
    );
    const { items, nextCursor } = workloadPage(candidates, params);
    return {
      items: items.map((workload) => ({ ...verdictOf(workload), workload: subjectOf(workload) })),
      nextCursor,
      total: candidates.length,
    };
  }
}

/** Hidden pods take room too. Free pod slots would give their number away. */
function freeOn(whole: ClusterState, node: NodeRecord, seesAll: boolean): Resources | null {
  const free = freeCapacity(whole, node);
  if (!free || seesAll) return free;
  return Object.fromEntries(Object.entries(free).filter(([resource]) => resource !== 'pods'));
}

function podRow(
  state: ClusterState,
  pod: PodRecord,
  node: NodeRecord,
  taints: readonly DatedTaint[],
): Draft<typeof podOnNode> {
  const { namespace, name, phase, terminating } = pod;
  const { matches, blockers, evictedAfterSeconds, notes } = explainPod(state, pod, node);
  const tolerations = (): Toleration[] => podTolerations(state, pod).map(({ toleration }) => toleration);
  return {
    namespace,
    name,
    phase,
    terminating,
    workload: subjectOf(state.workloadOf(pod)),
    cells: node.taints.map(
      (taint) =>
        matches.find((match) => match.taint === taint) ?? {
          taint,
          toleration: null,
          origin: null,
          index: null,
          nearMiss: blockers.find((blocker) => blocker.taint === taint)?.nearMiss,
        },
    ),
    evictedAfterSeconds,
    estimatedEvictionAt: evictedAfterSeconds
      ? estimateEviction(taints, tolerations(), pod.scheduledAt ?? pod.createdAt, state.settings)
      : null,
    notes,
  };
}
