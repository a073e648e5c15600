import type { RecordKind } from '@taintdeck/scheduling';

export const resources: Readonly<Record<RecordKind, { readonly group: string; readonly plural: string }>> = {
  Node: { group: '', plural: 'nodes' },
  Pod: { group: '', plural: 'pods' },
  Deployment: { group: 'apps', plural: 'deployments' },
  StatefulSet: { group: 'apps', plural: 'statefulsets' },
  DaemonSet: { group: 'apps', plural: 'daemonsets' },
  ReplicaSet: { group: 'apps', plural: 'replicasets' },
  Job: { group: 'batch', plural: 'jobs' },
  CronJob: { group: 'batch', plural: 'cronjobs' },
  PodDisruptionBudget: { group: 'policy', plural: 'poddisruptionbudgets' },
  RuntimeClass: { group: 'node.k8s.io', plural: 'runtimeclasses' },
};

export function collectionPath(kind: RecordKind, namespace: string | null = null): string {
  const { group, plural } = resources[kind];
  const root = group === '' ? '/api/v1' : `/apis/${group}/v1`;
  return namespace === null ? `${root}/${plural}` : `${root}/namespaces/${segment(namespace)}/${plural}`;
}

export function objectPath(kind: RecordKind, namespace: string | null, name: string): string {
  return `${collectionPath(kind, namespace)}/${segment(name)}`;
}

/** Whether an object could have this name. The others would address a collection or a parent path. */
export function isAddressable(name: string): boolean {
  return !/^\.{0,2}$|[/%]/.test(name);
}

const segment = encodeURIComponent;
