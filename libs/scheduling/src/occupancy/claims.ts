import type { ClaimRecord, ClaimSpec, ClusterState, StorageClassRecord, VolumeRecord } from '../model';
import { compareCodeUnits, compareText } from '../subject';
import type { Resident } from './occupancy';

/** A claim of a pod, with all that is known of it. */
export interface Claim {
  readonly name: string;
  readonly ephemeral: boolean;
  /** Absent when it has yet to be created, or is missing. */
  readonly record: ClaimRecord | undefined;
  /** Absent when it is missing. */
  readonly spec: ClaimSpec | undefined;
  /** No API server has stored it yet, so that nothing has had the chance to bind it. */
  readonly fresh: boolean;
  readonly volume: VolumeRecord | undefined;
  readonly storageClass: StorageClassRecord | undefined;
}

const none: readonly Claim[] = [];

export function claimsOf(state: ClusterState, pod: Resident): readonly Claim[] {
  const volumes = pod.spec.constraints?.volumes;
  if (!volumes?.length) return none;
  return volumes.flatMap((source) => {
    if (source.type === 'disk') return [];
    const ephemeral = source.type === 'ephemeral';
    const name = ephemeral ? `${pod.name}-${source.name}` : source.claimName;
    const record = state.find('PersistentVolumeClaim', pod.namespace, name);
    const spec = record?.spec ?? (ephemeral ? source.spec : pod.newClaims?.get(name));
    const fresh = !record?.stored;
    const volume = record?.volumeName ? state.find('PersistentVolume', null, record.volumeName) : undefined;
    return [
      { name, ephemeral, record, spec, fresh, volume, storageClass: spec && classOf(state, spec, fresh) },
    ];
  });
}

/** It is bound only once the scheduler has chosen its pod's node. */
export function isDelayed({ record, storageClass }: Claim): boolean {
  return storageClass?.waitsForConsumer === true && !record?.volumeName;
}

function classOf(
  state: ClusterState,
  { storageClass }: ClaimSpec,
  fresh: boolean,
): StorageClassRecord | undefined {
  if (storageClass !== null) return state.find('StorageClass', null, storageClass);
  const defaults = fresh ? state.all('StorageClass').filter(({ isDefault }) => isDefault) : [];
  return defaults.sort(
    (a, b) => compareText(b.createdAt ?? '', a.createdAt ?? '') || compareCodeUnits(a.name, b.name),
  )[0];
}
