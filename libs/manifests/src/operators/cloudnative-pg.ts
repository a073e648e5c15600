import { count, fields, fieldsAt, items, text } from '@taintdeck/kube/records';
import type { TemplateReader } from './pod-template';

const required = 'requiredDuringSchedulingIgnoredDuringExecution';

export const postgresTemplates: TemplateReader = ({ name, metadata, spec }) => {
  const placement = fields(spec.affinity);
  const podLabels = { 'cnpg.io/cluster': name, 'cnpg.io/podRole': 'instance' };
  const apart = [...items(fields(placement.additionalPodAntiAffinity)[required])];
  if (placement.enablePodAntiAffinity !== false && placement.podAntiAffinityType === 'required') {
    const topologyKey = text(placement.topologyKey) ?? 'kubernetes.io/hostname';
    apart.push({ topologyKey, labelSelector: { matchLabels: podLabels } });
  }
  const { resources, topologySpreadConstraints, priorityClassName, schedulerName } = spec;
  const podSpec = {
    containers: [{ resources }],
    tolerations: placement.tolerations,
    nodeSelector: placement.nodeSelector,
    affinity: {
      nodeAffinity: placement.nodeAffinity,
      podAffinity: placement.additionalPodAffinity,
      podAntiAffinity: { [required]: apart },
    },
    topologySpreadConstraints,
    priorityClassName,
    schedulerName,
  };
  const hibernated = fieldsAt(metadata, 'annotations')['cnpg.io/hibernation'] === 'on';
  const replicas = hibernated ? 0 : (count(spec.instances) ?? 1);
  return [{ replicas, template: { metadata: fields(spec.inheritedMetadata), spec: podSpec }, podLabels }];
};

export const poolerTemplates: TemplateReader = ({ name, spec }) => [
  {
    replicas: count(spec.instances) ?? 1,
    template: fields(spec.template),
    podLabels: { 'cnpg.io/poolerName': name },
    madeAs: { kind: 'Deployment', name },
  },
];
