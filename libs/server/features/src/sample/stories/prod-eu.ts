import { cast } from '../replay/cast';
import { uidFrom } from '../replay/pod-copies';
import type { Stage, Story } from '../replay/replay';
import { day, hour } from '../replay/story-clock';
import { autoscaleDaily } from './autoscaling';

const numbered = (pool: string, count: number): string[] =>
  Array.from({ length: count }, (_, index) => `eu-${pool}-0${index + 1}`);

const replacedNode = 'eu-gpu-06';

export const prodEu: Story = {
  rewind(record) {
    if (record.kind !== 'Node' || record.labels.pool !== 'gpu') return record;
    const forerunner = record.name === replacedNode && { uid: uidFrom(record.uid), createdAt: null };
    return { ...record, ...forerunner, taints: record.taints.filter(({ key }) => key !== 'dedicated') };
  },

  async play(stage) {
    autoscaleDaily(stage, {
      like: 'eu-spot-01',
      nodesPerDay: 3,
      leadMinutes: 15 * hour,
      manager: 'cluster-autoscaler',
      leaving: (now) => `ToBeDeletedByClusterAutoscaler=${Math.floor(now.getTime() / 1000)}:NoSchedule`,
    });
    await patchKernels(stage);
    await breakInference(stage);
    await dedicateGpus(stage);
    await checkDisk(stage);
    await askToRetireNodes(stage);
  },
};

async function patchKernels({ clock, plans }: Stage): Promise<void> {
  clock.goTo(6 * day + 3 * hour);
  const plan = await plans.propose(cast.platform, {
    reason: 'Patch the kernel of the first six general nodes',
    taints: [{ nodes: numbered('general', 6), cordon: true }],
    rolling: { batch: 2, holdSeconds: 420 },
  });
  clock.wait(260);
  plans.apply(plan);
}

/** It ends as the log shipper's present pods are created. */
async function breakInference({ clock, cluster, plans }: Stage): Promise<void> {
  clock.goTo(5 * day + 24);
  cluster.kubectlTaint(cast.mlAdmin, numbered('gpu', 6), 'driver-upgrade=true:NoExecute');
  clock.goTo(5 * day + 2);
  const plan = await plans.propose(cast.onCall, {
    reason: 'Outage: ml/inference has no node. Lift driver-upgrade, which was meant for staging',
    taints: [{ pool: 'gpu', specs: ['driver-upgrade:NoExecute-'] }],
  });
  clock.goTo(5 * day + 1);
  plans.apply(plan);
}

async function dedicateGpus({ clock, plans }: Stage): Promise<void> {
  clock.goTo(4 * day + 2 * hour);
  const plan = await plans.propose(
    cast.mlAdmin,
    {
      reason: 'Keep the GPU pool for the ML team',
      taints: [{ pool: 'gpu', specs: ['dedicated=ml:NoSchedule'] }],
      waves: { canary: 1, pauseSeconds: 300 },
    },
    { needsApproval: true },
  );
  clock.wait(38 * 60);
  plans.decide(
    plan,
    'approve',
    'It evicts nothing. Please give log-shipper the toleration before its next update.',
  );
  clock.wait(9 * 60);
  plans.apply(plan);
}

/** Meanwhile a GPU node is replaced. Its node group never had the dedication's taint. */
async function checkDisk({ clock, cluster, plans }: Stage): Promise<void> {
  clock.at(clock.minutesAgo(194), () => cluster.deleteNode(replacedNode));
  clock.goTo(311);
  const plan = await plans.propose(cast.onCall, {
    reason: 'Keep new pods off eu-general-09 while its disk is checked',
    taints: [{ nodes: ['eu-general-09'], specs: ['disk-check=true:NoSchedule'] }],
    expiresAt: clock.minutesAgo(130).toISOString(),
  });
  clock.goTo(310);
  plans.apply(plan);
  await plans.expire(plan);
}

async function askToRetireNodes({ clock, plans }: Stage): Promise<void> {
  clock.goTo(22);
  await plans.propose(
    cast.platform,
    {
      reason: 'Retire three general nodes',
      taints: [
        {
          nodes: ['eu-general-08', 'eu-general-10', 'eu-general-11'],
          specs: ['decommission=true:NoExecute'],
        },
      ],
      strategy: 'direct',
    },
    { needsApproval: true },
  );
}
