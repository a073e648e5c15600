import {
  requestsOf,
  resourcesOf,
  type PlacementSpec,
  type Quantities,
  type Resources,
  type UnmodelledFeature,
} from '@taintdeck/scheduling';
import { count, fields, fieldsAt, items, stringMap, text, type Fields } from './fields';
import { readSelectorTerms, readTolerations } from './node-rules';

const required = 'requiredDuringSchedulingIgnoredDuringExecution';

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
  return {
    tolerations: readTolerations(podSpec.tolerations),
    nodeSelector: stringMap(podSpec.nodeSelector),
    requiredAffinity: nodeAffinity == null ? null : readSelectorTerms(fields(nodeAffinity).nodeSelectorTerms),
    nodeName,
    hostNetwork: podSpec.hostNetwork === true,
    runtimeClassName: text(podSpec.runtimeClassName),
    requests: requestsOf(podSpec, podStatus),
    unmodelled: unmodelledFeatures(podSpec),
  };
}

export function readResources(quantities: unknown): Resources {
  return resourcesOf(fields(quantities) as Quantities);
}

/** Only what can rule a node out counts: preferences never change the feasible set. */
function unmodelledFeatures(podSpec: Fields): UnmodelledFeature[] {
  const features: UnmodelledFeature[] = [];
  const requires = (rule: string): boolean => items(fieldsAt(podSpec, 'affinity', rule)[required]).length > 0;
  if (requires('podAffinity') || requires('podAntiAffinity')) features.push('pod-affinity');
  if (items(podSpec.topologySpreadConstraints).some(isHardSpread)) features.push('topology-spread');
  if (items(podSpec.volumes).some(isBoundToNodes)) features.push('volumes');
  if (usesHostPorts(podSpec)) features.push('host-ports');
  if (items(podSpec.resourceClaims).length > 0) features.push('device-claims');
  return features;
}

function isHardSpread(constraint: unknown): boolean {
  return fields(constraint).whenUnsatisfiable !== 'ScheduleAnyway';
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
