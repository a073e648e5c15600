import { requestsOf, type PlacementSpec, type UnmodelledFeature } from '@taintdeck/scheduling';
import { count, fields, fieldsAt, isEmpty, items, stringMap, text, type Fields } from './fields';
import { readSelectorTerms, readTolerations } from './node-rules';
import { isHardSpread, readPodConstraints, required, requiredTerms } from './pod-constraints';

/** Volumes that every node can mount, and that therefore never decide placement. */
const portableVolumes = new Set([
  'name',
  'configMap',
  'secret',
  'projected',
  'downwardAPI',
  'emptyDir',
  'hostPath',
  'image',
  'nfs',
]);

export function readPlacementSpec(
  podSpec: Fields,
  nodeName: string | null,
  podStatus?: Fields,
): PlacementSpec {
  const nodeAffinity = fieldsAt(podSpec, 'affinity', 'nodeAffinity')[required];
  const spec = {
    tolerations: readTolerations(podSpec.tolerations),
    nodeSelector: stringMap(podSpec.nodeSelector),
    requiredAffinity: nodeAffinity == null ? null : readSelectorTerms(fields(nodeAffinity).nodeSelectorTerms),
    nodeName,
    hostNetwork: podSpec.hostNetwork === true,
    runtimeClassName: text(podSpec.runtimeClassName),
    requests: requestsOf(podSpec, podStatus),
    unmodelled: unmodelledFeatures(podSpec),
  };
  const constraints = readPodConstraints(podSpec);
  // Beside a feature that they describe, absent constraints would mark a record of format 1.
  const plain = isEmpty(constraints) && spec.unmodelled.every((feature) => feature === 'device-claims');
  return plain ? spec : { ...spec, constraints };
}

/** Only what can rule a node out counts: preferences never change the feasible set. */
function unmodelledFeatures(podSpec: Fields): UnmodelledFeature[] {
  const features: UnmodelledFeature[] = [];
  if (requiredTerms(podSpec, 'podAffinity').length + requiredTerms(podSpec, 'podAntiAffinity').length > 0)
    features.push('pod-affinity');
  if (items(podSpec.topologySpreadConstraints).some(isHardSpread)) features.push('topology-spread');
  if (items(podSpec.volumes).some(isBoundToNodes)) features.push('volumes');
  if (usesHostPorts(podSpec)) features.push('host-ports');
  if (items(podSpec.resourceClaims).length > 0) features.push('device-claims');
  return features;
}

function isBoundToNodes(volume: unknown): boolean {
  return Object.keys(fields(volume)).some((source) => !portableVolumes.has(source));
}

function usesHostPorts(podSpec: Fields): boolean {
  const isHostPort = (port: unknown): boolean =>
    podSpec.hostNetwork === true || (count(fields(port).hostPort) ?? 0) > 0;
  const hasHostPort = (container: unknown): boolean => items(fields(container).ports).some(isHostPort);
  return items(podSpec.containers).some(hasHostPort) || items(podSpec.initContainers).some(hasHostPort);
}
