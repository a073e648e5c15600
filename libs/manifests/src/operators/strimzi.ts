import { count, fields, fieldsAt, text } from '@taintdeck/kube/records';
import type { Fields } from '../shape/checks';
import type { PodTemplate, TemplateReader } from './pod-template';

/** Every Strimzi component has its pods' settings under `template.pod`. */
function componentOf(
  cluster: string,
  suffix: string,
  component: Fields,
  made: 'pods' | 'Deployment',
): PodTemplate {
  const { metadata, tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName } =
    fieldsAt(component, 'template', 'pod');
  const spec = { tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName };
  const name = `${cluster}-${suffix}`;
  return {
    replicas: count(component.replicas) ?? 1,
    template: { metadata, spec: { ...spec, containers: [{ resources: component.resources }] } },
    podLabels: { 'strimzi.io/cluster': cluster, 'strimzi.io/name': name },
    ...(made === 'Deployment' && { madeAs: { kind: made, name } }),
  };
}

const kafkaComponents = [
  ['kafka', 'kafka', 'pods'],
  ['zookeeper', 'zookeeper', 'pods'],
  ['entityOperator', 'entity-operator', 'Deployment'],
  ['cruiseControl', 'cruise-control', 'Deployment'],
  ['kafkaExporter', 'kafka-exporter', 'Deployment'],
] as const;

export const kafkaTemplates: TemplateReader = ({ name, metadata, spec }) => {
  const inPools =
    fields(metadata.annotations)['strimzi.io/node-pools'] === 'enabled' ||
    fields(spec.kafka).replicas == null;
  return kafkaComponents
    .filter(([field]) => spec[field] != null && !(field === 'kafka' && inPools))
    .map(([field, part, made]) => ({ part, ...componentOf(name, part, fields(spec[field]), made) }));
};

/** A pool takes from its Kafka what it does not set itself. For `template.pod`, that is so from Strimzi 0.49. */
export const kafkaPoolTemplates: TemplateReader = ({ name, metadata, spec }, neighbours) => {
  const cluster = text(fields(metadata.labels)['strimzi.io/cluster']) ?? '';
  const kafka = neighbours.resource('Kafka', cluster);
  const inherited = fields(kafka?.spec.kafka);
  const pod = fields(spec.template).pod;
  if (!kafka && pod == null) {
    neighbours.lacks('Kafka', cluster);
    return [];
  }
  const pool = {
    replicas: spec.replicas,
    resources: spec.resources ?? inherited.resources,
    template: { pod: pod ?? fields(inherited.template).pod },
  };
  const brokers = componentOf(cluster, 'kafka', pool, 'pods');
  return [{ ...brokers, podLabels: { ...brokers.podLabels, 'strimzi.io/pool-name': name } }];
};

export const strimziTemplates =
  (suffix: string, made: 'pods' | 'Deployment'): TemplateReader =>
  ({ name, spec }) => [componentOf(name, suffix, spec, made)];
