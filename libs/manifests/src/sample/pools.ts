import type { Taint } from '@taintdeck/scheduling';
import type { EmptyPool, Pool } from './blueprint';

export const gpuTaint: Taint = { key: 'nvidia.com/gpu', value: 'present', effect: 'NoSchedule' };
export const mlTaint: Taint = { key: 'dedicated', value: 'ml', effect: 'NoSchedule' };
export const controlKey = 'node-role.cloud.kubeblocks.io/control-plane';
export const controlTaint: Taint = { key: controlKey, value: 'true', effect: 'NoSchedule' };

type PoolType = Omit<Pool, 'size'>;

export const general: PoolType = {
  name: 'general',
  machine: 'm7i.2xlarge',
  allocatable: { cpu: '7910m', memory: '30Gi', pods: '58' },
  taints: [],
};

export const gpu: PoolType = {
  name: 'gpu',
  machine: 'g6.12xlarge',
  allocatable: { cpu: '47810m', memory: '184Gi', pods: '110', 'nvidia.com/gpu': '4' },
  taints: [gpuTaint, mlTaint],
};

export const spot: PoolType = {
  name: 'spot',
  machine: 'c7i.2xlarge',
  allocatable: { cpu: '7910m', memory: '14Gi', pods: '58' },
  taints: [{ key: 'capacity', value: 'spot', effect: 'PreferNoSchedule' }],
};

export const batch: PoolType = {
  name: 'batch',
  machine: 'r7i.4xlarge',
  allocatable: { cpu: '15890m', memory: '120Gi', pods: '110' },
  taints: [{ key: 'tier', value: 'batch', effect: 'NoExecute' }],
};

export const control: PoolType = {
  name: 'control',
  machine: 'm7i.xlarge',
  allocatable: { cpu: '3920m', memory: '14Gi', pods: '58' },
  taints: [controlTaint, { ...controlTaint, effect: 'NoExecute' }],
};

export const burst: EmptyPool = {
  name: 'burst',
  taints: [{ key: 'dedicated', value: 'burst', effect: 'NoSchedule' }],
};
