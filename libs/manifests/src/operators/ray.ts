import { count, fields, items, text } from '@taintdeck/kube/records';
import type { Fields } from '../shape/checks';
import type { PodTemplate, TemplateReader } from './pod-template';

function workersOf({ replicas, minReplicas, numOfHosts, suspend }: Fields): number {
  const least = count(minReplicas);
  return suspend === true
    ? 0
    : Math.max(count(replicas) ?? least ?? 1, least ?? 0) * (count(numOfHosts) ?? 1);
}

function groupsOf(cluster: string, { headGroupSpec, workerGroupSpecs }: Fields): PodTemplate[] {
  const labelled = (type: string, group: string): PodTemplate['podLabels'] => ({
    'ray.io/cluster': cluster,
    'ray.io/node-type': type,
    'ray.io/group': group,
  });
  const head = {
    part: 'head',
    replicas: 1,
    template: fields(fields(headGroupSpec).template),
    podLabels: labelled('head', 'headgroup'),
  };
  const workers = items(workerGroupSpecs)
    .map(fields)
    .map((group) => {
      const name = text(group.groupName) ?? '';
      return {
        part: name === head.part ? 'head-workers' : name,
        replicas: workersOf(group),
        template: fields(group.template),
        podLabels: labelled('worker', name),
      };
    });
  return headGroupSpec == null ? workers : [head, ...workers];
}

export const rayClusterTemplates: TemplateReader = ({ name, spec }) =>
  groupsOf(name, spec).map((template) => (spec.suspend === true ? { ...template, replicas: 0 } : template));

export const rayServiceTemplates: TemplateReader = ({ name, spec, status }) =>
  groupsOf(
    text(fields(status.activeServiceStatus).rayClusterName) ??
      text(fields(status.pendingServiceStatus).rayClusterName) ??
      name,
    fields(spec.rayClusterConfig),
  );

export const rayJobTemplates: TemplateReader = ({ name, spec, status }) => {
  const templates = groupsOf(text(status.rayClusterName) ?? name, fields(spec.rayClusterSpec));
  if (spec.submitterPodTemplate != null) {
    const template = fields(spec.submitterPodTemplate);
    templates.push({ part: 'submitter', replicas: 1, template, madeAs: { kind: 'Job', name } });
  }
  const finished = status.jobDeploymentStatus === 'Complete' || status.jobDeploymentStatus === 'Failed';
  return finished ? templates.map((template) => ({ ...template, replicas: 0 })) : templates;
};
