import { count, fields, fieldsAt, items, text } from '@taintdeck/kube/records';
import type { Labels } from '@taintdeck/scheduling';
import type { Fields } from '../shape/checks';
import type { PodTemplate, TemplateReader } from './pod-template';

type Role = 'driver' | 'executor';

const leastOverhead = 384;

/** Spark writes sizes as the JVM does, in which `m` is a mebibyte. */
function mebibytes(size: unknown): number | null {
  const [, amount, unit = 'm'] =
    /^(\d+)(?:([kmgtp])i?b?)?$/.exec((text(size) ?? '').trim().toLowerCase()) ?? [];
  return amount === undefined ? null : Number(amount) * 1024 ** ('kmgtp'.indexOf(unit) - 1);
}

function requestsOf(application: Fields, role: Role): Fields {
  const [pod, conf] = [fields(application[role]), fields(application.sparkConf)];
  const heap = mebibytes(pod.memory ?? conf[`spark.${role}.memory`]) ?? 1024;
  const usualFactor = application.type === 'Python' || application.type === 'R' ? 0.4 : 0.1;
  const stated = Number.parseFloat(
    text(application.memoryOverheadFactor ?? conf[`spark.${role}.memoryOverheadFactor`]) ?? '',
  );
  const overhead =
    mebibytes(pod.memoryOverhead ?? conf[`spark.${role}.memoryOverhead`]) ??
    Math.max(leastOverhead, heap * (Number.isNaN(stated) ? usualFactor : stated));
  return {
    cpu:
      pod.coreRequest ??
      conf[`spark.kubernetes.${role}.request.cores`] ??
      pod.cores ??
      conf[`spark.${role}.cores`] ??
      1,
    memory: `${Math.floor(heap + overhead)}Mi`,
  };
}

function entriesUnder(conf: unknown, prefix: string): Fields {
  const entries = Object.entries(fields(conf)).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(entries.map(([key, value]) => [key.slice(prefix.length), value]));
}

/** The operator writes its own fields over those of the pod's `template`, and adds to its lists. */
function podSpecOf(application: Fields, role: Role): Fields {
  const pod = fields(application[role]);
  const base = fieldsAt(pod, 'template', 'spec');
  const [main, ...others] = items(base.containers);
  const { requests, limits } = fieldsAt(main, 'resources');
  const gpu = fields(pod.gpu);
  const resources = {
    requests: { ...fields(requests), ...requestsOf(application, role) },
    limits: { ...fields(limits), ...(typeof gpu.name === 'string' && { [gpu.name]: gpu.quantity }) },
  };
  const overridden = ['affinity', 'hostNetwork', 'runtimeClassName', 'priorityClassName'];
  return {
    ...base,
    ...Object.fromEntries(overridden.map((field) => [field, pod[field] ?? base[field]])),
    schedulerName: application.batchScheduler ?? pod.schedulerName ?? base.schedulerName,
    tolerations: [...items(base.tolerations), ...items(pod.tolerations)],
    nodeSelector: {
      ...fields(base.nodeSelector),
      ...entriesUnder(application.sparkConf, 'spark.kubernetes.node.selector.'),
      ...fields(application.nodeSelector),
      ...entriesUnder(application.sparkConf, `spark.kubernetes.${role}.node.selector.`),
      ...fields(pod.nodeSelector),
    },
    containers: [{ ...fields(main), resources }, ...others, ...items(pod.sidecars)],
    initContainers: [...items(base.initContainers), ...items(pod.initContainers)],
  };
}

function rolesOf(application: Fields, podLabels: Labels, finished: boolean): PodTemplate[] {
  return (['driver', 'executor'] as const).map((role) => {
    const pod = fields(application[role]);
    const labels = { ...fieldsAt(pod, 'template', 'metadata', 'labels'), ...fields(pod.labels) };
    return {
      part: role,
      replicas: finished ? 0 : (count(pod.instances) ?? 1),
      template: { metadata: { labels }, spec: podSpecOf(application, role) },
      podLabels: { ...podLabels, 'spark-role': role },
    };
  });
}

export const sparkTemplates: TemplateReader = ({ name, spec, status }) => {
  const { state } = fields(status.applicationState);
  return rolesOf(
    spec,
    { 'sparkoperator.k8s.io/app-name': name },
    state === 'COMPLETED' || state === 'FAILED',
  );
};

export const scheduledSparkTemplates: TemplateReader = ({ name, spec }) =>
  rolesOf(fields(spec.template), { 'sparkoperator.k8s.io/scheduled-app-name': name }, false);
