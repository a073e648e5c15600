import type { RecordKind } from '@taintdeck/scheduling';
import {
  countOrPercentage,
  fields,
  flag,
  holding,
  integer,
  listOf,
  oneOf,
  unlessStored,
  type Check,
} from './checks';
import { metadata, object } from './metadata-shape';
import { podSpec, preemptionPolicy, quantities, template } from './pod-shapes';
import { labelSelector, poolRequirements } from './selector-shapes';
import { claimTemplate, storageShapes } from './storage-shapes';
import { labels, machineTaints, taints, tolerations } from './taint-shapes';

const replicated = (others: Record<string, Check> = {}): Check =>
  object({ spec: holding('template', template, { replicas: integer, paused: flag, ...others }) }, 'spec');

const failureRule = fields({ action: oneOf('FailJob', 'FailIndex', 'Ignore', 'Count') });
const jobSpec = holding('template', template, {
  parallelism: integer,
  backoffLimit: integer,
  backoffLimitPerIndex: integer,
  podFailurePolicy: fields({ rules: listOf(failureRule) }),
  podReplacementPolicy: oneOf('TerminatingOrFailed', 'Failed'),
  suspend: flag,
});
const cronJobSpec = holding('jobTemplate', holding('spec', jobSpec, { metadata }), { suspend: flag });

/** An API server holds a custom resource only to its schema, which is often looser than Kubernetes' rules. */
export const customResource = (spec: Check): Check => object({ spec: unlessStored(spec) });

const pool = (node: Record<string, Check>, others: Record<string, Check> = {}): Check =>
  customResource(
    fields({ replicas: integer, template: fields({ metadata, spec: fields(node) }), ...others }),
  );

/** Only the fields that a verdict depends on. The rest of an object is the API server's to judge. */
export const objectShapes: Readonly<Record<RecordKind, Check>> = {
  Node: object({
    spec: fields({ taints, unschedulable: flag }),
    status: fields({ allocatable: quantities, capacity: quantities }),
  }),
  Pod: object({ spec: podSpec }, 'spec'),
  Deployment: replicated(),
  StatefulSet: replicated({
    volumeClaimTemplates: listOf(claimTemplate),
    podManagementPolicy: oneOf('OrderedReady', 'Parallel'),
    ordinals: fields({ start: integer }),
  }),
  DaemonSet: replicated(),
  ReplicaSet: replicated(),
  Job: object({ spec: jobSpec }, 'spec'),
  CronJob: object({ spec: cronJobSpec }, 'spec'),
  PodDisruptionBudget: object({
    spec: fields({
      selector: labelSelector,
      minAvailable: countOrPercentage,
      maxUnavailable: countOrPercentage,
      unhealthyPodEvictionPolicy: oneOf('IfHealthyBudget', 'AlwaysAllow'),
    }),
  }),
  RuntimeClass: object({
    scheduling: fields({ tolerations, nodeSelector: labels }, { complete: true }),
    overhead: fields({ podFixed: quantities }),
  }),
  Namespace: object({}),
  PriorityClass: object({ value: integer, globalDefault: flag, preemptionPolicy }),
  ...storageShapes,
  NodePool: pool({ taints, requirements: poolRequirements }, { limits: quantities }),
  MachineDeployment: pool({ taints: machineTaints }),
  MachineSet: pool({ taints, metadata }),
  ResourceFlavor: customResource(fields({ tolerations })),
  ConfigMap: object({}),
};
