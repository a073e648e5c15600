import {
  fields,
  flag,
  freeText,
  holding,
  identifier,
  integer,
  listOf,
  mapOf,
  oneOf,
  quantity,
  text,
  unlessStored,
} from './checks';
import { metadata } from './metadata-shape';
import { affinity, topologySpreadConstraints } from './selector-shapes';
import { claimTemplate } from './storage-shapes';
import { labels, tolerations } from './taint-shapes';

export const quantities = mapOf(quantity);
export const resources = fields({ requests: quantities, limits: quantities });
export const preemptionPolicy = oneOf('PreemptLowerPriority', 'Never');

const port = fields({
  containerPort: integer,
  hostPort: integer,
  hostIP: freeText,
  protocol: oneOf('TCP', 'UDP', 'SCTP'),
});

export const containers = listOf(fields({ resources, ports: listOf(port) }));

const volume = fields({
  name: text,
  persistentVolumeClaim: unlessStored(holding('claimName', text)),
  ephemeral: fields({ volumeClaimTemplate: claimTemplate }),
});

/** The fields of a pod spec that operators commonly copy into their own resources. */
export const schedulingFields = {
  tolerations,
  affinity,
  topologySpreadConstraints,
  priorityClassName: identifier,
  schedulerName: text,
};

export const podSpec = fields({
  ...schedulingFields,
  nodeSelector: labels,
  nodeName: identifier,
  hostNetwork: flag,
  runtimeClassName: identifier,
  containers,
  initContainers: containers,
  resources,
  overhead: quantities,
  volumes: listOf(volume),
  schedulingGates: listOf(holding('name', text)),
  priority: integer,
  preemptionPolicy,
});

export const template = holding('spec', podSpec, { metadata });
