import { kept } from '../../kept';
import type { ClusterState, InlineDisk, PodRecord } from '../../model';
import { reason } from '../../reason';
import type { Check } from '../check';
import { claimsOf } from '../claims';
import type { IncomingPod } from '../incoming-pod';
import { type Occupancy, wholeCluster } from '../occupancy';

const filter = 'VolumeRestrictions';

const usersByPods = new WeakMap<readonly PodRecord[], ReadonlyMap<string, readonly PodRecord[]>>();

export function volumeRestrictions(incoming: IncomingPod, occupancy: Occupancy): Check[] {
  const { state } = occupancy;
  const { pod } = incoming;
  const disks = disksOf(pod).map((disk): Check => ({
    filter,
    reason: reason('unfit_disk_in_use', { volume: disk.name }),
    passes: (node) => !occupancy.loadOn(node).residents.some((resident) => holdsDisk(resident, disk)),
  }));
  const claims = exclusiveClaimsOf(state, incoming).map((claim): Check => {
    const users = occupancy.count(pod, `claim ${claim}`, () => ({
      scopes: [pod.namespace],
      candidates: (namespace) => usersAmong(state.podsIn(namespace)).get(claim) ?? [],
      keysOf: (resident) => (namesClaim(resident, claim) ? [wholeCluster] : []),
    }));
    return { filter, reason: reason('unfit_claim_in_use', { claim }), passes: () => users.size === 0 };
  });
  return [...disks, ...claims];
}

/** The names of its ReadWriteOncePod claims. */
export function exclusiveClaimsOf(state: ClusterState, { pod }: IncomingPod): string[] {
  return claimsOf(state, pod)
    .filter(({ ephemeral, spec }) => !ephemeral && spec?.accessModes.includes('ReadWriteOncePod'))
    .map(({ name }) => name);
}

export function namesClaim({ spec }: PodRecord, claim: string): boolean {
  return (
    spec.constraints?.volumes?.some((volume) => volume.type === 'claim' && volume.claimName === claim) ??
    false
  );
}

export function disksOf({ spec }: PodRecord): InlineDisk[] {
  return spec.constraints?.volumes?.filter((volume) => volume.type === 'disk') ?? [];
}

export function holdsDisk(pod: PodRecord, wanted: InlineDisk): boolean {
  return disksOf(pod).some(({ id, shareable }) => id === wanted.id && !(shareable && wanted.shareable));
}

function usersAmong(pods: readonly PodRecord[]): ReadonlyMap<string, readonly PodRecord[]> {
  return kept(usersByPods, pods, () => {
    const users = new Map<string, PodRecord[]>();
    for (const pod of pods) {
      const names = pod.spec.constraints?.volumes?.flatMap((volume) =>
        volume.type === 'claim' ? [volume.claimName] : [],
      );
      for (const name of new Set(names)) kept(users, name, () => []).push(pod);
    }
    return users;
  });
}
