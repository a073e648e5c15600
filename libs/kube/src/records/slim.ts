import {
  type AutoscalerStatusRecord,
  type BudgetRecord,
  type ClusterRecord,
  type ControllerKind,
  type ControllerRecord,
  type NodeRecord,
  type PodDetails,
  type PodRecord,
  type RecordKind,
  type RuntimeClassRecord,
  type SupportingKind,
  type SupportingRecordOf,
} from '@taintdeck/scheduling';
import { slimFlavor, slimNamespace, slimPriorityClass } from './admission-inputs';
import { slimController } from './controllers';
import { count, fields, isEmpty, items, stringMap, text, withoutDefaults, type Fields } from './fields';
import type { Interner } from './interner';
import { slimMachineGroup } from './machine-groups';
import {
  findCondition,
  readFieldManager,
  readIdentity,
  readMarkers,
  readNamespace,
  readOwner,
} from './metadata';
import { slimNodePool } from './node-pools';
import { readLabelSelector, readResources, readTaints, readTolerations } from './node-rules';
import { readPlacementSpec } from './placement-spec';
import { doNotEvictIn, indexFailureCount } from './pod-annotations';
import {
  slimAttachment,
  slimClaim,
  slimCsiDriver,
  slimCsiNode,
  slimStorageClass,
  slimVolume,
} from './storage';

export type RecordOf<Kind extends RecordKind> = Kind extends ControllerKind
  ? ControllerRecord
  : Kind extends SupportingKind
    ? SupportingRecordOf<Kind>
    : Extract<ClusterRecord, { kind: Kind }>;

const readers: {
  readonly [Kind in Exclude<RecordKind, ControllerKind>]: (
    object: Fields,
    interner: Interner,
  ) => RecordOf<Kind>;
} = {
  Node: slimNode,
  Pod: slimPod,
  PodDisruptionBudget: slimBudget,
  RuntimeClass: slimRuntimeClass,
  Namespace: slimNamespace,
  PriorityClass: slimPriorityClass,
  StorageClass: slimStorageClass,
  PersistentVolume: slimVolume,
  PersistentVolumeClaim: slimClaim,
  CSINode: slimCsiNode,
  CSIDriver: slimCsiDriver,
  VolumeAttachment: slimAttachment,
  NodePool: slimNodePool,
  MachineDeployment: (group) => slimMachineGroup('MachineDeployment', group),
  MachineSet: (group) => slimMachineGroup('MachineSet', group),
  ResourceFlavor: slimFlavor,
  ConfigMap: slimConfigMap,
};

/** Keeps an object's scheduling fields and nothing else. The kind is given because list items carry none. */
export function slim<Kind extends RecordKind>(
  kind: Kind,
  object: unknown,
  interner: Interner,
): RecordOf<Kind>;
export function slim(kind: RecordKind, object: unknown, interner: Interner): ClusterRecord {
  return isControllerKind(kind)
    ? slimController(kind, fields(object), interner)
    : readers[kind](fields(object), interner);
}

function isControllerKind(kind: RecordKind): kind is ControllerKind {
  return !(kind in readers);
}

function slimNode(node: Fields, interner: Interner): NodeRecord {
  const metadata = fields(node.metadata);
  const spec = fields(node.spec);
  const status = fields(node.status);
  const ready = findCondition(status, 'Ready').status;
  const bootId = text(fields(status.nodeInfo).bootID);
  const labels = interner.labels(stringMap(metadata.labels));
  const labelManagers = Object.keys(labels).flatMap((key) => {
    const manager = readFieldManager(metadata, ['metadata', 'labels'], key);
    return manager === null ? [] : [[key, manager] as const];
  });
  return {
    kind: 'Node',
    ...readIdentity('Node', metadata, ''),
    labels,
    taints: interner.part(readTaints(spec.taints)),
    unschedulable: spec.unschedulable === true,
    allocatable: interner.part(readResources(status.allocatable ?? status.capacity)),
    ready: ready === 'True' || ready === 'False' ? ready === 'True' : null,
    ...(ready === 'Unknown' && { silent: true }),
    ...(bootId !== null && { bootId }),
    markers: interner.labels(readMarkers(metadata.annotations)),
    fieldManager: interner.string(readFieldManager(metadata, ['spec'], 'taints')),
    cordonManager: interner.string(readFieldManager(metadata, ['spec'], 'unschedulable')),
    ...(labelManagers.length > 0 && { labelManagers: interner.labels(Object.fromEntries(labelManagers)) }),
  };
}

function slimPod(pod: Fields, interner: Interner): PodRecord {
  const metadata = fields(pod.metadata);
  const spec = fields(pod.spec);
  const status = fields(pod.status);
  const namespace = interner.string(readNamespace(metadata));
  const { uid, name, resourceVersion, createdAt } = readIdentity('Pod', metadata, namespace);
  const owner = readOwner(metadata);
  const mirror = 'kubernetes.io/config.mirror' in fields(metadata.annotations) || owner?.kind === 'Node';
  const scheduled = findCondition(status, 'PodScheduled');
  const disruption = findCondition(status, 'DisruptionTarget');
  const record: PodRecord = {
    kind: 'Pod',
    uid,
    name,
    resourceVersion,
    createdAt: interner.string(createdAt),
    namespace,
    generateName: interner.string(text(metadata.generateName)),
    owner: mirror ? null : interner.owner(owner),
    labels: interner.labels(stringMap(metadata.labels)),
    spec: interner.spec(readPlacementSpec(spec, null, status)),
    admitted: (text(metadata.uid) ?? text(metadata.resourceVersion) ?? text(status.phase)) !== null,
    nodeName: interner.string(text(spec.nodeName)),
    phase: interner.string(text(status.phase) ?? 'Pending'),
    ready: findCondition(status, 'Ready').status === 'True',
    mirror,
    terminating: text(metadata.deletionTimestamp) !== null,
    scheduledAt: scheduled.status === 'True' ? interner.string(text(scheduled.lastTransitionTime)) : null,
    disruptionReason: disruption.status === 'True' ? interner.string(text(disruption.reason)) : null,
  };
  const details = readPodDetails(pod, scheduled);
  return isEmpty(details) ? record : { ...record, details: interner.part(details) };
}

function readPodDetails(pod: Fields, scheduled: Fields): PodDetails {
  const metadata = fields(pod.metadata);
  const annotations = fields(metadata.annotations);
  const indexFailures = Number(text(annotations[indexFailureCount]));
  return withoutDefaults<PodDetails>({
    nominatedNode: text(fields(pod.spec).nodeName) === null && text(fields(pod.status).nominatedNodeName),
    schedulerMessage: scheduled.status === 'False' && text(scheduled.message),
    deletedAt: text(metadata.deletionTimestamp),
    edited: (count(metadata.generation) ?? 0) > 1,
    indexFailures: indexFailures > 0 && indexFailures,
    hasEmptyDir: items(fields(pod.spec).volumes).some((volume) => 'emptyDir' in fields(volume)),
    runsToEnd: (text(fields(pod.spec).restartPolicy) ?? 'Always') !== 'Always',
    doNotEvict: doNotEvictIn(annotations),
  });
}

function slimBudget(budget: Fields, interner: Interner): BudgetRecord {
  const metadata = fields(budget.metadata);
  const spec = fields(budget.spec);
  const status = fields(budget.status);
  const namespace = interner.string(readNamespace(metadata));
  const counts = {
    disruptionsAllowed: count(status.disruptionsAllowed) ?? 0,
    currentHealthy: count(status.currentHealthy) ?? 0,
    desiredHealthy: count(status.desiredHealthy) ?? 0,
    expectedPods: count(status.expectedPods) ?? 0,
  };
  // A new budget already has a status of zeros, which the controller has not computed.
  const computed = count(status.observedGeneration) !== null || Object.values(counts).some(Boolean);
  return {
    kind: 'PodDisruptionBudget',
    ...readIdentity('PodDisruptionBudget', metadata, namespace),
    namespace,
    selector: interner.part(readLabelSelector(spec.selector)),
    minAvailable: count(spec.minAvailable) ?? text(spec.minAvailable),
    maxUnavailable: count(spec.maxUnavailable) ?? text(spec.maxUnavailable),
    status: computed ? counts : null,
    ...(spec.unhealthyPodEvictionPolicy === 'AlwaysAllow' && { alwaysEvictsUnhealthy: true }),
  };
}

function slimRuntimeClass(runtimeClass: Fields, interner: Interner): RuntimeClassRecord {
  const scheduling = fields(runtimeClass.scheduling);
  return {
    kind: 'RuntimeClass',
    ...readIdentity('RuntimeClass', fields(runtimeClass.metadata), ''),
    tolerations: interner.part(readTolerations(scheduling.tolerations)),
    nodeSelector: interner.part(stringMap(scheduling.nodeSelector)),
    overhead: interner.part(readResources(fields(runtimeClass.overhead).podFixed)),
    ...(runtimeClass.scheduling != null && { hasScheduling: true }),
  };
}

function slimConfigMap(configMap: Fields): AutoscalerStatusRecord {
  const metadata = fields(configMap.metadata);
  const namespace = readNamespace(metadata);
  return { kind: 'ConfigMap', ...readIdentity('ConfigMap', metadata, namespace), namespace };
}
