import { cast } from '../replay/cast';
import type { Stage, Story } from '../replay/replay';
import { day, hour } from '../replay/story-clock';
import { autoscaleDaily } from './autoscaling';

export const staging: Story = {
  async play(stage) {
    autoscaleDaily(stage, {
      like: 'stg-spot-01',
      nodesPerDay: 1,
      leadMinutes: 21 * hour + 17,
      manager: 'karpenter',
      leaving: () => 'karpenter.sh/disrupted:NoSchedule',
    });
    await tryClosingSpot(stage);
    stage.clock.goTo(40);
    stage.cluster.silence('stg-general-05');
  },
};

async function tryClosingSpot({ clock, plans }: Stage): Promise<void> {
  clock.goTo(day + 5 * hour);
  const trial = await plans.propose(cast.platform, {
    reason: 'Try NoSchedule on the spot pool',
    taints: [
      { pool: 'spot', changeEffects: [{ key: 'capacity', from: 'PreferNoSchedule', to: 'NoSchedule' }] },
    ],
  });
  clock.wait(50);
  plans.apply(trial);
  clock.wait(41 * 60);
  const revert = await plans.proposeRevert(
    cast.platform,
    trial,
    'Revert: shop/thumbnailer tolerates only PreferNoSchedule',
  );
  clock.wait(20);
  plans.apply(revert);
}
