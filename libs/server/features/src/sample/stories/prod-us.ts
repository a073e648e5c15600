import type { PlacementSpec } from '@taintdeck/scheduling';
import { cast } from '../replay/cast';
import type { Stage, Story } from '../replay/replay';
import { day, hour } from '../replay/story-clock';

const maintenance = {
  key: 'maintenance',
  operator: 'Exists',
  effect: 'NoExecute',
  tolerationSeconds: 3600,
} as const;

const withoutGrace = (spec: PlacementSpec): PlacementSpec => ({
  ...spec,
  tolerations: spec.tolerations.filter(({ key }) => key !== maintenance.key),
});

export const prodUs: Story = {
  rewind(record) {
    if (record.kind === 'Pod') return { ...record, spec: withoutGrace(record.spec) };
    return 'template' in record ? { ...record, template: withoutGrace(record.template) } : record;
  },

  async play(stage) {
    await giveLedgerTime(stage);
    await askForTheBatchPool(stage);
    await upgradeKernel(stage);
  },
};

async function giveLedgerTime({ clock, plans }: Stage): Promise<void> {
  clock.goTo(5 * day + 21 * hour);
  const plan = await plans.propose(cast.platform, {
    reason: 'Give the ledger an hour to finish its settlements before maintenance',
    tolerations: [{ kind: 'Deployment', namespace: 'payments', name: 'ledger', add: [maintenance] }],
  });
  clock.wait(95);
  plans.apply(plan);
}

async function askForTheBatchPool({ clock, plans }: Stage): Promise<void> {
  clock.goTo(2 * day + 3 * hour);
  const plan = await plans.propose(
    cast.mlAdmin,
    {
      reason: 'Borrow the batch pool for a training run',
      taints: [{ pool: 'batch', specs: ['dedicated=ml:NoExecute'] }],
      strategy: 'direct',
    },
    { needsApproval: true },
  );
  clock.wait(17 * 60);
  plans.decide(plan, 'reject', 'data/stream-worker would have no node left. Take one node, not the pool.');
}

async function upgradeKernel({ clock, cluster, plans }: Stage): Promise<void> {
  clock.goTo(14);
  cluster.kubectlCordon(cast.onCall, 'us-general-07');
  clock.goTo(13);
  const plan = await plans.propose(cast.onCall, {
    reason: 'Upgrade the kernel of us-general-07',
    taints: [{ nodes: ['us-general-07'], specs: ['maintenance=kernel-upgrade:NoExecute'] }],
    strategy: 'direct',
  });
  clock.goTo(12);
  plans.apply(plan);
}
