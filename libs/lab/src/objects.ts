import type { KubeObject } from './api-client';

type Strings = Readonly<Record<string, string>>;
type Fields = Readonly<Record<string, unknown>>;

interface MetadataOptions {
  readonly labels?: Strings;
  readonly annotations?: Strings;
}

export interface NodeOptions extends MetadataOptions {
  /** Objects, or text as kubectl takes it: `key=value:Effect`. */
  readonly taints?: readonly (string | object)[];
  readonly unschedulable?: boolean;
  readonly allocatable?: Strings;
  readonly ready?: boolean;
}

export interface PodOptions extends MetadataOptions {
  readonly namespace?: string;
  readonly tolerations?: readonly object[];
  readonly nodeSelector?: Strings;
  readonly affinity?: object;
  readonly nodeName?: string;
  readonly hostNetwork?: boolean;
  readonly runtimeClassName?: string;
  readonly requests?: Strings;
  /** Further fields of the pod spec. */
  readonly podSpec?: Fields;
  /** Further fields of the object's own spec. */
  readonly spec?: Fields;
}

export interface WorkloadOptions extends PodOptions {
  readonly replicas?: number;
  readonly suspend?: boolean;
  readonly schedule?: string;
}

export interface BudgetOptions {
  readonly namespace?: string;
  /** By default `app: NAME`, the label that a workload of the same name gives its pods. */
  readonly matchLabels?: Strings;
  readonly minAvailable?: number | string;
  readonly maxUnavailable?: number | string;
}

export function namespace(name: string, { labels, annotations }: MetadataOptions = {}): KubeObject {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels, annotations } };
}

export function node(name: string, options: NodeOptions = {}): KubeObject {
  const { annotations, taints, unschedulable, ready = true } = options;
  const labels = { 'kubernetes.io/hostname': name, 'kubernetes.io/os': 'linux', ...options.labels };
  const allocatable = { cpu: '16', memory: '64Gi', pods: '110', ...options.allocatable };
  const conditions = [{ type: 'Ready', status: ready ? 'True' : 'False' }];
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels, annotations },
    spec: { taints: taints?.map(taintOf), unschedulable },
    status: { allocatable, capacity: allocatable, conditions },
  };
}

export function pod(name: string, options: PodOptions = {}): KubeObject {
  return namespaced('v1', 'Pod', name, options, podSpecOf(options));
}

export function deployment(name: string, options: WorkloadOptions = {}): KubeObject {
  const spec = { replicas: options.replicas ?? 1, ...selecting(name, options) };
  return namespaced('apps/v1', 'Deployment', name, options, spec);
}

/** Its pods start together, since without kubelets none becomes Ready by itself. */
export function statefulSet(name: string, options: WorkloadOptions = {}): KubeObject {
  const spec = { replicas: options.replicas ?? 1, serviceName: name, podManagementPolicy: 'Parallel' };
  return namespaced('apps/v1', 'StatefulSet', name, options, { ...spec, ...selecting(name, options) });
}

export function daemonSet(name: string, options: WorkloadOptions = {}): KubeObject {
  return namespaced('apps/v1', 'DaemonSet', name, options, selecting(name, options));
}

export function job(name: string, options: WorkloadOptions = {}): KubeObject {
  return namespaced('batch/v1', 'Job', name, options, {
    suspend: options.suspend,
    ...jobSpecOf(name, options),
  });
}

export function cronJob(name: string, options: WorkloadOptions = {}): KubeObject {
  const { schedule = '0 0 29 2 *', suspend } = options;
  const jobTemplate = { spec: jobSpecOf(name, options) };
  return namespaced('batch/v1', 'CronJob', name, options, { schedule, suspend, jobTemplate });
}

export function budget(name: string, options: BudgetOptions = {}): KubeObject {
  const { matchLabels = { app: name }, maxUnavailable } = options;
  const minAvailable = options.minAvailable ?? (maxUnavailable === undefined ? 1 : undefined);
  const spec = { selector: { matchLabels }, minAvailable, maxUnavailable };
  return namespaced('policy/v1', 'PodDisruptionBudget', name, options, spec);
}

export function runtimeClass(
  name: string,
  options: Pick<PodOptions, 'tolerations' | 'nodeSelector'> & { readonly overhead?: Strings } = {},
): KubeObject {
  const { tolerations, nodeSelector, overhead } = options;
  return {
    apiVersion: 'node.k8s.io/v1',
    kind: 'RuntimeClass',
    metadata: { name },
    handler: 'runc',
    scheduling: { tolerations, nodeSelector },
    overhead: overhead && { podFixed: overhead },
  };
}

export function priorityClass(
  name: string,
  value: number,
  fields: { readonly preemptionPolicy?: string; readonly globalDefault?: boolean } = {},
): KubeObject {
  return { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name }, value, ...fields };
}

function namespaced(
  apiVersion: string,
  kind: string,
  name: string,
  options: PodOptions,
  spec: Fields,
): KubeObject {
  const { labels, annotations } = options;
  const metadata = { name, namespace: options.namespace ?? 'default', labels, annotations };
  return { apiVersion, kind, metadata, spec: { ...spec, ...options.spec } };
}

function selecting(name: string, options: WorkloadOptions): Fields {
  return { selector: { matchLabels: { app: name } }, template: templateOf(name, options, 'Always') };
}

function jobSpecOf(name: string, options: WorkloadOptions): Fields {
  return { parallelism: options.replicas, template: templateOf(name, options, 'Never') };
}

function templateOf(name: string, options: WorkloadOptions, restartPolicy: string): Fields {
  return {
    metadata: { labels: { ...options.labels, app: name } },
    spec: { restartPolicy, ...podSpecOf(options) },
  };
}

function podSpecOf(options: PodOptions): Fields {
  const { tolerations, nodeSelector, affinity, nodeName, hostNetwork, runtimeClassName, requests } = options;
  // An extended resource, such as a GPU, is refused unless its limit equals its request.
  const limits = Object.fromEntries(Object.entries(requests ?? {}).filter(([name]) => name.includes('/')));
  return {
    containers: [{ name: 'main', image: 'example.invalid/pause:1', resources: { requests, limits } }],
    // No kubelet will confirm that the pod has stopped.
    terminationGracePeriodSeconds: 0,
    ...{ tolerations, nodeSelector, affinity, nodeName, hostNetwork, runtimeClassName },
    ...options.podSpec,
  };
}

function taintOf(taint: string | object): object {
  if (typeof taint !== 'string') return taint;
  const [pair = '', effect] = taint.split(':');
  const [key, value] = pair.split('=');
  return { key, value, effect };
}
