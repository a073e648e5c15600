import type { Draft, fitNow } from '@taintdeck/contract';
import {
  fitsNow,
  groupFitter,
  isDaemonSet,
  isRunning,
  schedulerOf,
  unjudgedParts,
  type ClusterState,
  type NodeGroup,
  type PodRecord,
  type Workload,
} from '@taintdeck/scheduling';
import type { Found } from './find-subject';

/** Takes nodes that the workload's tolerations and selectors allow, or a pool that has none. */
export type FitNowOn = (group: NodeGroup) => Draft<typeof fitNow>;

/**
 * Whether the default scheduler has a pod to place. One that has its node waits for none, and without an
 * owner it is not followed by another.
 */
export function awaitsNode(state: ClusterState, workload: Workload, pod?: PodRecord): boolean {
  const itself = pod ?? (workload.kind === 'Pod' ? state.podsOf(workload)[0] : undefined);
  return !workload.mirror && schedulerOf(workload) === undefined && (itself?.nodeName ?? null) === null;
}

/** Undefined where the question does not arise. The past has no pods to be in the way. */
export function nowFor(
  whole: ClusterState,
  { named, pod }: Found,
  at: string | undefined,
): FitNowOn | undefined {
  return at === undefined && awaitsNode(whole, named, pod) ? fitNowOf(whole, named, pod) : undefined;
}

/** How one more pod of the workload, or that very pod, would fare on some nodes now. */
export function fitNowOf(whole: ClusterState, workload: Workload, pod?: PodRecord): FitNowOn {
  const notJudged = pod ? fitsNow(whole, workload, pod).notJudged : unjudgedParts(whole, workload);
  const fitOf = groupFitter(whole, workload, pod);
  // A DaemonSet wants one pod on a node, so the one that it has there is not in its way.
  const daemons = !pod && isDaemonSet(workload) ? whole.podsOf(workload).filter(isRunning) : [];
  const served = new Set(daemons.map(({ nodeName }) => nodeName));
  return (group) => {
    const nodes = served.size > 0 ? group.nodes.filter(({ name }) => !served.has(name)) : group.nodes;
    const settled = group.nodes.length - nodes.length;
    const { allowed, fitting, obstacles } = fitOf(settled > 0 ? { ...group, nodes } : group);
    return { allowedNodeCount: allowed + settled, fittingNodeCount: fitting + settled, obstacles, notJudged };
  };
}
