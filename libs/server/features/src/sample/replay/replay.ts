import type { ClusterEntry, ImportedPast } from '@taintdeck/fleet';
import type { Previewer, WholePlan } from '@taintdeck/plans';
import type { ClusterRecord, ClusterState } from '@taintdeck/scheduling';
import { MadeUpCluster } from './made-up-cluster';
import { MadeUpPlans } from './made-up-plans';
import { StoryClock } from './story-clock';

export interface Stage {
  readonly clock: StoryClock;
  readonly cluster: MadeUpCluster;
  readonly plans: MadeUpPlans;
}

/** What people and controllers did in a cluster's last week. What came of it is worked out as it is played. */
export interface Story {
  /** Takes back from a present object what `play` does to it. */
  rewind?(record: ClusterRecord): ClusterRecord;
  play(stage: Stage): Promise<void>;
}

export interface Week extends ImportedPast {
  readonly plans: readonly WholePlan[];
  /** Where the story has led. */
  readonly state: ClusterState;
}

/** Stores nothing, so no loop or reader ever meets a made-up plan that is under way. */
export async function replay(
  story: Story,
  sample: { readonly entry: ClusterEntry; readonly present: readonly ClusterRecord[]; readonly now: Date },
  previewer: Previewer,
): Promise<Week> {
  const { entry, present, now } = sample;
  const clock = new StoryClock(now);
  const since = clock.now().toISOString();
  const cluster = new MadeUpCluster(entry.name, present, (record) => story.rewind?.(record) ?? record, clock);
  const plans = new MadeUpPlans(entry, cluster, clock, previewer);
  await story.play({ clock, cluster, plans });
  clock.goTo(0);
  const { versions, changes } = cluster.record;
  return { since, versions, changes, plans: plans.all(), state: cluster.state };
}
