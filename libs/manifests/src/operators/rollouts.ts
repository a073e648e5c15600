import { count, fields, text } from '@taintdeck/kube/records';
import type { TemplateReader } from './pod-template';

export const rolloutTemplates: TemplateReader = ({ spec }, neighbours) => {
  const replicas = count(spec.replicas) ?? 1;
  if (spec.workloadRef == null) return spec.template ? [{ replicas, template: fields(spec.template) }] : [];
  const reference = fields(spec.workloadRef);
  const [kind, name] = [text(reference.kind) ?? '', text(reference.name) ?? ''];
  const controller = neighbours.controller(kind, name);
  if (!controller) neighbours.lacks(kind, name);
  return controller ? [{ replicas, template: { of: controller } }] : [];
};

export const deploymentConfigTemplates: TemplateReader = ({ name, spec }) => [
  {
    replicas: count(spec.replicas) ?? 1,
    template: fields(spec.template),
    podLabels: { deploymentconfig: name },
  },
];
