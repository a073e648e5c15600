import {
  controllerKinds,
  isDown,
  leavesItsNode,
  poolLabelOf,
  poolOf,
  readyAmong,
  reason,
  subjectKey,
  type ClusterState,
  type PodRecord,
  type WorkloadName,
} from '@taintdeck/scheduling';
import type { Awaited, Baseline, Wait } from '../plan/maintenance';
import type { Step } from '../plan/plan';

export function baselineOf(state: ClusterState, { subject, pool }: Step): Baseline {
  const pods = state.podsOn(subject.name);
  const workloadsOf = (own: readonly PodRecord[]): WorkloadName[] => [
    ...new Map(
      own.map((pod) => {
        const { kind, namespace, name } = state.workloadOf(pod);
        return [subjectKey({ kind, namespace, name }), { kind, namespace, name }];
      }),
    ).values(),
  ];
  // Nothing replaces a pod without an owner, and the replacement of a Job's or a pipeline's may just as well finish.
  const replaced = pods.filter((pod) => leavesItsNode(pod) && pod.owner && !pod.details?.runsToEnd);
  return {
    workloads: workloadsOf(replaced).map((workload) => ({
      ...workload,
      ready: readyIn(state, workload).length,
    })),
    daemonSets: workloadsOf(readyAmong(pods.filter(({ owner }) => owner?.kind === 'DaemonSet'))),
    poolSize: nodesUpIn(state, pool),
  };
}

export function nodesUpIn(state: ClusterState, pool: string | null): number {
  const poolLabel = poolLabelOf(state);
  return state.nodes.filter((node) => poolOf(node, poolLabel) === pool && !isDown(node)).length;
}

/** Those with fewer ready pods than they had, unless they have been scaled down or deleted since. */
export function unrecovered(
  state: ClusterState,
  awaited: readonly Awaited[],
): (Awaited & { wanted: number })[] {
  return awaited.flatMap(({ ready: before, ...name }) => {
    const workload = state.workload(name);
    // An operator's workload is known only through its pods, so it is absent until the next one is made.
    if (workload ? workload.idle : controllerKinds.some((kind) => kind === name.kind)) return [];
    const replicas = workload?.otherTemplates ? null : workload?.controller?.replicas;
    const [ready, wanted] = [readyIn(state, name).length, Math.min(before, replicas ?? before)];
    return ready < wanted ? { ...name, ready, wanted } : [];
  });
}

export function workloadWaits(
  state: ClusterState,
  { maintenance }: Step,
  patience: Wait['patience'],
): Wait[] {
  return unrecovered(state, maintenance?.baseline?.workloads ?? []).map((workload) => ({
    reason: reason('wait_workload', { ...workload }),
    namespace: workload.namespace,
    patience,
  }));
}

export function daemonWaits(state: ClusterState, { subject: { name: node }, maintenance }: Step): Wait[] {
  return (maintenance?.baseline?.daemonSets ?? []).flatMap((daemonSet) => {
    const workload = state.workload(daemonSet);
    const pods = workload ? state.podsOf(workload).filter(({ nodeName }) => nodeName === node) : [];
    const { namespace, name } = daemonSet;
    return pods.length > 0 && readyAmong(pods).length === 0
      ? { reason: reason('wait_daemon', { namespace, name, node }), namespace, patience: 'limited' as const }
      : [];
  });
}

function readyIn(state: ClusterState, name: WorkloadName): PodRecord[] {
  const workload = state.workload(name);
  return workload ? readyAmong(state.podsOf(workload)) : [];
}
