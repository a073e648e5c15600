import {
  anything,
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
  type Check,
} from './checks';
import { metadata } from './metadata-shape';
import { containers, podSpec, resources, schedulingFields, template } from './pod-shapes';
import { nodeAffinity, podAffinity } from './selector-shapes';
import { labels, tolerations } from './taint-shapes';

/** One that an operator completes. */
const partialTemplate = fields({ metadata, spec: podSpec });

export const replicatedSpec = fields({
  replicas: integer,
  template: partialTemplate,
  workloadRef: fields({ kind: identifier, name: identifier }, { required: ['kind', 'name'] }),
});

const rayGroup = {
  groupName: identifier,
  replicas: integer,
  minReplicas: integer,
  maxReplicas: integer,
  numOfHosts: integer,
};

export const rayClusterSpec = fields({
  headGroupSpec: holding('template', template),
  workerGroupSpecs: listOf(fields({ ...rayGroup, template }, { required: ['groupName', 'template'] })),
});
export const rayJobSpec = fields({ rayClusterSpec, submitterPodTemplate: template });
export const rayServiceSpec = fields({ rayClusterConfig: rayClusterSpec });

const sparkPod = fields({
  tolerations,
  affinity: schedulingFields.affinity,
  nodeSelector: labels,
  labels,
  template: partialTemplate,
  instances: integer,
  cores: integer,
  coreRequest: quantity,
  memory: text,
  memoryOverhead: text,
  gpu: fields({ name: text, quantity: integer }, { required: ['name', 'quantity'] }),
  hostNetwork: flag,
  sidecars: containers,
  initContainers: containers,
});

export const sparkSpec = fields(
  { driver: sparkPod, executor: sparkPod, nodeSelector: labels, sparkConf: mapOf(freeText) },
  { placementUnder: 'driver, executor' },
);
export const scheduledSparkSpec = holding('template', sparkSpec);

export const postgresSpec = fields(
  {
    instances: integer,
    resources,
    topologySpreadConstraints: schedulingFields.topologySpreadConstraints,
    affinity: fields(
      {
        tolerations,
        nodeSelector: labels,
        nodeAffinity,
        enablePodAntiAffinity: flag,
        podAntiAffinityType: oneOf('preferred', 'required'),
        topologyKey: text,
        additionalPodAffinity: podAffinity,
        additionalPodAntiAffinity: podAffinity,
      },
      { complete: true },
    ),
  },
  { placementUnder: 'spec.affinity' },
);
export const poolerSpec = fields({ instances: integer, template: partialTemplate });

const inStrimziPod = { placementUnder: 'template.pod.tolerations, template.pod.affinity' };

export const strimziComponent: Check = fields(
  {
    replicas: integer,
    resources,
    template: fields({ pod: fields({ metadata, ...schedulingFields }, inStrimziPod) }, inStrimziPod),
  },
  inStrimziPod,
);

export const kafkaSpec = fields(
  {
    kafka: strimziComponent,
    zookeeper: strimziComponent,
    entityOperator: strimziComponent,
    cruiseControl: strimziComponent,
    kafkaExporter: strimziComponent,
  },
  inStrimziPod,
);

export const openShiftTemplate = fields({
  objects: listOf(anything),
  parameters: listOf(holding('name', text, { value: freeText })),
});
