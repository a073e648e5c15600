import type { ClusterState } from '../../model';
import type { Check, LastingCheck } from '../check';
import type { IncomingPod } from '../incoming-pod';
import type { Occupancy } from '../occupancy';
import { openRegion, type Region } from '../region';
import { affinityKeyChecks, podAffinity, podAntiAffinity } from './inter-pod-affinity';
import { nodePorts } from './node-ports';
import { roomChecks, sizeChecks } from './node-resources-fit';
import { nodeVolumeLimits } from './node-volume-limits';
import { podTopologySpread, topologyKeyChecks } from './pod-topology-spread';
import { schedulingGates } from './scheduling-gates';
import { freeVolumes, volumeBinding } from './volume-binding';
import { volumeRestrictions } from './volume-restrictions';
import { volumeZone } from './volume-zone';

/** With a preset nodeName only the kubelet has a say, and it knows nothing of affinity, spread or attach limits. */
export function isScheduled({ profile }: IncomingPod): boolean {
  return profile.placedBy !== 'node-name';
}

/** What holds for a node whichever pods are on it. */
export function lastingChecks(incoming: IncomingPod, state: ClusterState): LastingCheck[] {
  return [
    ...incoming.profile.laterTests.map(({ passes, blocker }) => ({
      filter: 'NodeAffinity',
      reason: blocker.reason,
      passes,
    })),
    ...sizeChecks(incoming),
    ...volumeBinding(incoming, state),
    ...volumeZone(incoming, state),
    ...(isScheduled(incoming) ? [...topologyKeyChecks(incoming), ...affinityKeyChecks(incoming)] : []),
  ];
}

/** What another pod's arrival can only close, beside room. */
export function exclusionChecks(incoming: IncomingPod, occupancy: Occupancy): Check[] {
  const ports = nodePorts(incoming, occupancy);
  if (!isScheduled(incoming)) return ports;
  const volumes = incoming.constraints.volumes?.length
    ? [volumeRestrictions, nodeVolumeLimits, freeVolumes].flatMap((filter) => filter(incoming, occupancy))
    : [];
  return [...ports, ...volumes, ...podAntiAffinity(incoming, occupancy)];
}

/** What depends on the other pods. It holds until the occupancy next changes. */
export function occupancyChecks(incoming: IncomingPod, occupancy: Occupancy): Check[] {
  const checks = [
    ...schedulingGates(incoming),
    ...roomChecks(incoming, occupancy),
    ...exclusionChecks(incoming, occupancy),
  ];
  if (isScheduled(incoming))
    checks.push(...podTopologySpread(incoming, occupancy), ...podAffinity(incoming, occupancy));
  return checks;
}

/** The nodes worth trying. They must still pass `lasting`, of which only what many pods share is applied here. */
export function candidateRegion(
  { profile }: IncomingPod,
  state: ClusterState,
  lasting: readonly LastingCheck[],
): Region {
  return lasting.reduce(
    (region, check) => (check.key === undefined ? region : region.narrowed(check)),
    openRegion(state.nodes, profile),
  );
}
