import type { VisibleCluster } from '@taintdeck/fleet';
import { reason, supportingKinds, type ClusterState, type Reason } from '@taintdeck/scheduling';

/** A verdict names these itself, as not judged, where it needs them. */
const namedWhereNeeded = new Set<string>(['PodDisruptionBudget', ...supportingKinds]);

export function knowsPods(state: ClusterState): boolean {
  return !state.unreadable.includes('Pod');
}

export function unknownPartsOf(
  cluster: VisibleCluster,
  state: ClusterState,
  at: string | undefined,
): Reason[] {
  // What cannot be read now was most likely not recorded then either.
  const kinds =
    at === undefined
      ? state.unreadable
      : cluster.health.unreadable.map(({ kind }) => kind).filter((kind) => kind !== 'Pod');
  return [
    ...(at === undefined ? [] : [reason('placement_pods_not_in_past')]),
    ...kinds.filter((kind) => !namedWhereNeeded.has(kind)).map((kind) => unreadableKind(cluster, kind)),
  ];
}

export function unreadableKind({ name }: VisibleCluster, kind: string): Reason {
  return reason('placement_kind_unreadable', { cluster: name, kind });
}
