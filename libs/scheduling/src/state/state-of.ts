import {
  type ClusterRecord,
  type ClusterSettings,
  type ClusterState,
  defaultClusterSettings,
  type NodeRecord,
  type RecordKind,
  type RuntimeClassRecord,
  supportingKinds,
  type Workload,
} from '../model';
import { bySubject } from '../subject';
import { ClusterStore } from './cluster-store';
import { findSorted } from './sorted-list';

export function stateOf(
  records: Iterable<ClusterRecord>,
  settings: ClusterSettings = defaultClusterSettings,
  unreadable: readonly RecordKind[] = [],
): ClusterState {
  const store = new ClusterStore();
  store.setSettings(settings);
  store.setUnreadable(unreadable);
  for (const record of records) store.put(record);
  return store.state();
}

/** A past state. History keeps no pods, budgets or supporting records, so they are unknown rather than absent. */
export function stateOfWorkloads(past: {
  readonly nodes: readonly NodeRecord[];
  readonly workloads: readonly Workload[];
  readonly runtimeClasses: readonly RuntimeClassRecord[];
  readonly settings: ClusterSettings;
}): ClusterState {
  const workloads = past.workloads.toSorted(bySubject);
  return {
    ...stateOf([...past.nodes, ...past.runtimeClasses], past.settings, [
      'PodDisruptionBudget',
      ...supportingKinds,
      'Pod',
    ]),
    workloads,
    workload: (subject) => findSorted(workloads, subject, bySubject),
  };
}
