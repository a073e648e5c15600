import { labelOf } from '../../labels/match-labels';
import type { ClusterState, NodeRecord } from '../../model';
import { reason } from '../../reason';
import type { LastingCheck } from '../check';
import { claimsOf } from '../claims';
import type { IncomingPod } from '../incoming-pod';

/** Each label that the filter reads, with the one that a node may have in its place. */
const topologyLabels = new Map(
  ['zone', 'region'].flatMap((name) => {
    const stable = `topology.kubernetes.io/${name}`;
    return [[stable, stable] as const, [`failure-domain.beta.kubernetes.io/${name}`, stable] as const];
  }),
);

export function volumeZone({ pod }: IncomingPod, state: ClusterState): LastingCheck[] {
  return claimsOf(state, pod).flatMap(({ name, ephemeral, volume }) =>
    [...topologyLabels].flatMap(([key, stable]): LastingCheck[] => {
      const values = volume && !ephemeral ? labelOf(volume.labels, key)?.split('__') : undefined;
      // The scheduler passes over a label that it cannot split into names.
      if (!values || values.includes('')) return [];
      const where = `${key}=${values.join(',')}`;
      return [
        {
          filter: 'VolumeZone',
          reason: reason('unfit_volume_elsewhere', { claim: name, where }),
          passes: (node) =>
            hasNoTopology(node) || values.includes(node.labels[key] ?? node.labels[stable] ?? ''),
          key: `zone ${where}`,
          terms: [{ matchExpressions: [{ key: stable, operator: 'In', values }] }],
        },
      ];
    }),
  );
}

function hasNoTopology({ labels }: NodeRecord): boolean {
  return [...topologyLabels.keys()].every((key) => !Object.hasOwn(labels, key));
}
