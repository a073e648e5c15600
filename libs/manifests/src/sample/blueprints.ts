import * as apps from './apps';
import type { Blueprint, OddNode } from './blueprint';
import * as pending from './pending-apps';
import { batch, burst, control, controlTaint, general, gpu, gpuTaint, spot } from './pools';

export function blueprints(minutesAgo: (minutes: number) => string): Blueprint[] {
  const replacedWithoutItsTaint: OddNode = { taints: [gpuTaint], ageMinutes: 190 };
  const underMaintenance: OddNode = {
    cordoned: true,
    taints: [
      { key: 'maintenance', value: 'kernel-upgrade', effect: 'NoExecute', timeAdded: minutesAgo(12) },
      { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule', timeAdded: minutesAgo(14) },
    ],
  };
  const neverFinishedStarting: OddNode = {
    ageMinutes: 3 * 24 * 60,
    taints: [
      { key: 'ebs.csi.aws.com/agent-not-ready', effect: 'NoExecute', timeAdded: minutesAgo(3 * 24 * 60) },
    ],
  };
  const unreachable: OddNode = {
    unreachable: true,
    taints: ['NoSchedule', 'NoExecute'].map((effect) => ({
      key: 'node.kubernetes.io/unreachable',
      effect,
      timeAdded: minutesAgo(40),
    })),
  };

  return [
    {
      name: 'prod-eu',
      labels: { env: 'prod', region: 'eu-west-1' },
      nodePrefix: 'eu',
      poolLabel: 'eks.amazonaws.com/nodegroup',
      pools: [
        { ...general, size: 16 },
        { ...gpu, size: 6, odd: { 6: replacedWithoutItsTaint } },
        { ...spot, size: 7 },
        { ...batch, size: 4 },
        { ...control, size: 3 },
      ],
      emptyPools: [burst],
      apps: [
        ...apps.platform,
        ...apps.shop(4),
        ...apps.machineLearning(5),
        ...apps.analytics,
        apps.postgres,
        apps.reportBuilder,
        pending.embedder,
        apps.logShipper,
        apps.notebook,
        apps.sandboxedRunner,
        pending.indexer,
        pending.sessions,
        pending.transcoder,
      ],
    },
    {
      name: 'prod-us',
      labels: { env: 'prod', region: 'us-east-2' },
      nodePrefix: 'us',
      poolLabel: 'eks.amazonaws.com/nodegroup',
      pools: [
        { ...general, size: 12, odd: { 7: underMaintenance, 12: neverFinishedStarting } },
        { ...gpu, size: 4 },
        { ...spot, size: 5 },
        { ...batch, size: 3 },
        { ...control, size: 3 },
      ],
      apps: [
        ...apps.platform,
        ...apps.shop(3),
        ...apps.machineLearning(4),
        ...apps.analytics,
        apps.postgres,
        apps.ledger,
        pending.queue,
        pending.edgeCache,
      ],
    },
    {
      name: 'staging',
      labels: { env: 'staging', region: 'eu-west-1' },
      nodePrefix: 'stg',
      poolLabel: 'karpenter.sh/nodepool',
      pools: [
        { ...general, size: 5, odd: { 5: unreachable } },
        { ...gpu, size: 2 },
        { ...spot, size: 2 },
        { ...batch, size: 1 },
        { ...control, size: 3, taints: [controlTaint] },
      ],
      apps: [
        ...apps.platform,
        ...apps.shop(1),
        ...apps.machineLearning(2),
        apps.sandboxedRunner,
        apps.toolbox,
        apps.buildCache,
      ],
    },
  ];
}
