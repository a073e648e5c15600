import type { Toleration } from '@taintdeck/scheduling';
import {
  anyGpu,
  batchTier,
  cronJob,
  daemonSet,
  deployment,
  job,
  large,
  medium,
  ml,
  pinnedTo,
  pod,
  statefulSet,
  withGpus,
} from './app-parts';
import type { App } from './blueprint';
import { controlKey } from './pools';

const onSpot: Toleration = { key: 'capacity', operator: 'Equal', value: 'spot', effect: 'PreferNoSchedule' };
const onControl: Toleration = { key: controlKey, operator: 'Equal', value: 'true' };
const everything: Toleration = { operator: 'Exists' };

const all = 'every-node';
const everywhere = { general: all, gpu: all, spot: all, batch: all, control: all } as const;

export const platform: readonly App[] = [
  daemonSet('kube-system/kube-proxy', everywhere, {
    tolerations: [everything],
    podSpec: { hostNetwork: true },
  }),
  daemonSet('kube-system/calico-node', everywhere, {
    tolerations: [
      { operator: 'Exists', effect: 'NoSchedule' },
      { key: 'CriticalAddonsOnly', operator: 'Exists' },
      { operator: 'Exists', effect: 'NoExecute' },
    ],
    podSpec: { hostNetwork: true, nodeSelector: { 'kubernetes.io/os': 'linux' } },
  }),
  daemonSet(
    'kube-system/nvidia-device-plugin',
    { gpu: all },
    { tolerations: [anyGpu, ml], podSpec: pinnedTo('gpu'), managedBy: 'helm' },
  ),
  daemonSet('monitoring/node-exporter', everywhere, { tolerations: [everything], managedBy: 'helm' }),
  deployment('kube-system/coredns', { general: 2 }, { minAvailable: 1 }),
  deployment('ingress/gateway', { general: 3 }, { managedBy: 'helm', minAvailable: 2, antiAffinity: 'node' }),
  statefulSet(
    'monitoring/prometheus',
    { general: 2 },
    { requests: medium, managedBy: 'helm', volume: 'zonal' },
  ),
  deployment('monitoring/grafana', { general: 1 }, { managedBy: 'helm' }),
  deployment(
    'kb-system/kubeblocks',
    { control: 2 },
    { tolerations: [onControl], podSpec: pinnedTo('control'), managedBy: 'helm' },
  ),
];

export const shop = (scale: number): App[] => [
  deployment('shop/web', { general: 4 * scale, spot: 1 }, { managedBy: 'argo', minAvailable: 3 * scale }),
  deployment('shop/cart', { general: 2 * scale }, { managedBy: 'argo' }),
  deployment(
    'shop/checkout',
    { general: scale + 1 },
    { managedBy: 'argo', minAvailable: scale, spread: 'zone' },
  ),
  deployment('shop/search', { general: scale }, { requests: medium, managedBy: 'argo' }),
  deployment(
    'shop/thumbnailer',
    { spot: 2 * scale },
    { tolerations: [onSpot], podSpec: pinnedTo('spot'), managedBy: 'argo' },
  ),
  statefulSet('shop/redis', { general: 3 }, { managedBy: 'helm', minAvailable: 2, volume: 'local' }),
];

const onGpus = { tolerations: [anyGpu, ml], podSpec: pinnedTo('gpu') };

export const machineLearning = (replicas: number): App[] => [
  deployment(
    'ml/inference',
    { gpu: replicas },
    { ...onGpus, requests: withGpus(1), managedBy: 'argo', minAvailable: replicas - 1 },
  ),
  job('ml/trainer', { gpu: 2 }, { ...onGpus, requests: withGpus(2), spec: { backoffLimit: 0 } }),
];

const onBatch = { tolerations: [batchTier], podSpec: pinnedTo('batch'), requests: large };

export const analytics: readonly App[] = [
  deployment('data/stream-worker', { batch: 3 }, { ...onBatch, managedBy: 'argo' }),
  cronJob('data/nightly-export', {}, onBatch),
];

export const postgres = statefulSet(
  'data/postgres',
  { general: 3 },
  { requests: medium, minAvailable: 2, volume: 'zonal', antiAffinity: 'zone' },
);

/** Its first toleration matches too, and cuts the second one short. */
export const reportBuilder = deployment(
  'data/report-builder',
  { batch: 2 },
  {
    ...onBatch,
    tolerations: [{ operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 300 }, batchTier],
  },
);

/** It reached the GPU nodes before they were dedicated, and would not be created there again. */
export const logShipper = daemonSet(
  'monitoring/log-shipper',
  { general: all, spot: all, gpu: all },
  { tolerations: [anyGpu], spec: { updateStrategy: { type: 'OnDelete' } }, podAgeMinutes: 5 * 24 * 60 },
);

/** One replica is running out its hour on the node under maintenance. */
export const ledger = deployment(
  'payments/ledger',
  { general: 2, 'general-07': 1 },
  {
    tolerations: [{ key: 'maintenance', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 3600 }],
    managedBy: 'argo',
    minAvailable: 2,
  },
);

export const notebook = pod('ml/notebook', { 'gpu-02': 1 }, { ...onGpus, requests: withGpus(1) });

export const toolbox = pod('default/toolbox', { 'gpu-01': 1 }, { tolerations: [everything] });

export const sandboxedRunner = deployment(
  'ci/runner',
  { batch: 2 },
  { requests: medium, podSpec: { runtimeClassName: 'gvisor' }, managedBy: 'helm' },
);

export const gvisor = { nodeSelector: { pool: 'batch' }, tolerations: [batchTier] };

/** Its node is unreachable, so it stays Terminating and is not replaced. */
export const buildCache = statefulSet('ci/build-cache', { 'general-05': 1 });
