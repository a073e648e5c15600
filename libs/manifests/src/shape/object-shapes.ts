import type { RecordKind } from '@taintdeck/scheduling';
import {
  anything,
  countOrPercentage,
  fields,
  flag,
  freeText,
  identifier,
  integer,
  listOf,
  mapOf,
  quantity,
  text,
  type Check,
} from './checks';
import { affinity, labelSelector } from './selector-shapes';
import { labels, taints, tolerations } from './taint-shapes';

const quantities = mapOf(quantity);
const resources = fields({ requests: quantities, limits: quantities });
const containers = listOf(fields({ resources }));

const metadata = fields({
  name: identifier,
  generateName: identifier,
  namespace: identifier,
  uid: identifier,
  labels,
  annotations: mapOf(freeText),
  ownerReferences: listOf(
    fields(
      { kind: identifier, name: identifier, uid: identifier, controller: flag },
      { required: ['kind', 'name'] },
    ),
  ),
});

const podSpec = fields({
  tolerations,
  nodeSelector: labels,
  affinity,
  nodeName: identifier,
  hostNetwork: flag,
  runtimeClassName: identifier,
  containers,
  initContainers: containers,
  resources,
  overhead: quantities,
});

const holding = (name: string, check: Check, others: Record<string, Check> = {}): Check =>
  fields({ [name]: check, ...others }, { required: [name] });

const template = holding('spec', podSpec, { metadata });
const replicatedSpec = holding('template', template, { replicas: integer, paused: flag });
const jobSpec = holding('template', template, { parallelism: integer, backoffLimit: integer, suspend: flag });
const cronJobSpec = holding('jobTemplate', holding('spec', jobSpec, { metadata }), { suspend: flag });

const object = (shape: Record<string, Check>, ...required: string[]): Check =>
  fields({ apiVersion: text, kind: anything, metadata, ...shape }, { required: ['metadata', ...required] });

const replicated = object({ spec: replicatedSpec }, 'spec');

/** Only the fields that a verdict depends on. The rest of an object is the API server's to judge. */
export const objectShapes: Readonly<Record<RecordKind, Check>> = {
  Node: object({
    spec: fields({ taints, unschedulable: flag }),
    status: fields({ allocatable: quantities, capacity: quantities }),
  }),
  Pod: object({ spec: podSpec }, 'spec'),
  Deployment: replicated,
  StatefulSet: replicated,
  DaemonSet: replicated,
  ReplicaSet: replicated,
  Job: object({ spec: jobSpec }, 'spec'),
  CronJob: object({ spec: cronJobSpec }, 'spec'),
  PodDisruptionBudget: object({
    spec: fields({
      selector: labelSelector,
      minAvailable: countOrPercentage,
      maxUnavailable: countOrPercentage,
    }),
  }),
  RuntimeClass: object({
    scheduling: fields({ tolerations, nodeSelector: labels }, { complete: true }),
    overhead: fields({ podFixed: quantities }),
  }),
};
