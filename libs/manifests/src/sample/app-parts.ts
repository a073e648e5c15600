import type { Labels, Toleration } from '@taintdeck/scheduling';
import type { App } from './blueprint';
import { gpuTaint } from './pools';

export const tiny = { cpu: '50m', memory: '64Mi' };
const small = { cpu: '250m', memory: '512Mi' };
export const medium = { cpu: '1', memory: '2Gi' };
export const large = { cpu: '4', memory: '24Gi' };
export const withGpus = (count: number): Labels => ({
  cpu: '8',
  memory: '32Gi',
  'nvidia.com/gpu': String(count),
});

export const anyGpu: Toleration = { key: gpuTaint.key, operator: 'Exists', effect: 'NoSchedule' };
export const ml: Toleration = { key: 'dedicated', operator: 'Equal', value: 'ml', effect: 'NoSchedule' };
export const batchTier: Toleration = { key: 'tier', operator: 'Equal', value: 'batch', effect: 'NoExecute' };

export const pinnedTo = (pool: string): App['podSpec'] => ({ nodeSelector: { pool } });

const appOf =
  (kind: App['kind']) =>
  (id: string, runs: App['runs'], details: Partial<App> = {}): App => {
    const [namespace = '', name = ''] = id.split('/');
    return { kind, namespace, name, runs, requests: kind === 'DaemonSet' ? tiny : small, ...details };
  };
export const deployment = appOf('Deployment');
export const statefulSet = appOf('StatefulSet');
export const daemonSet = appOf('DaemonSet');
export const job = appOf('Job');
export const cronJob = appOf('CronJob');
export const pod = appOf('Pod');
