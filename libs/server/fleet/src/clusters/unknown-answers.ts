import { missingRightsManifest } from '@taintdeck/kube';
import { controllerKinds, poolKinds, reason, type Reason, type RecordKind } from '@taintdeck/scheduling';
import type { ClusterEntry } from '../directory/cluster-directory';

interface Unknowns {
  readonly unknownKinds: readonly RecordKind[];
  readonly unknownAnswers: readonly Reason[];
  readonly rightsToAdd: string | null;
}

const answers: readonly (readonly [code: string, needs: readonly RecordKind[]])[] = [
  ['cluster_unknown_nodes', ['Node']],
  ['cluster_unknown_pods', ['Pod']],
  ['cluster_unknown_workloads', controllerKinds],
  ['cluster_unknown_budgets', ['PodDisruptionBudget']],
  ['cluster_unknown_runtime_classes', ['RuntimeClass']],
  [
    'cluster_unknown_volumes',
    ['PersistentVolumeClaim', 'PersistentVolume', 'StorageClass', 'CSINode', 'CSIDriver', 'VolumeAttachment'],
  ],
  ['cluster_unknown_namespaces', ['Namespace']],
  ['cluster_unknown_priorities', ['PriorityClass']],
  ['cluster_unknown_pools', [...poolKinds, 'ConfigMap']],
  ['cluster_unknown_flavors', ['ResourceFlavor']],
];

/** What cannot be told of a cluster, and the rights that would put that right. */
export function unknownsOf({ health }: Pick<ClusterEntry, 'health'>): Unknowns {
  const { unknownKinds, unreadable } = health;
  const unknownAnswers = answers.flatMap(([code, needs]) => {
    const kinds = needs.filter((kind) => unknownKinds.includes(kind));
    return kinds.length > 0 ? [reason(code, { kinds: kinds.join(', ') })] : [];
  });
  const forbidden = unreadable.filter((gap) => gap.reason.code === 'kube_forbidden');
  const refusal = forbidden[0]?.reason.params.message;
  const kinds = forbidden.map(({ kind }) => kind);
  return {
    unknownKinds,
    unknownAnswers,
    rightsToAdd: refusal === undefined ? null : missingRightsManifest(kinds, String(refusal)),
  };
}
