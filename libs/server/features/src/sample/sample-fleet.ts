import { Injectable } from '@nestjs/common';
import { addSampleFleet } from '@taintdeck/contract';
import { ClusterDirectory, ClusterViews, Snapshots, type ClusterEntry } from '@taintdeck/fleet';
import { lockChain } from '@taintdeck/history';
import { sampleFleet, sampleRecords, type SampleCluster } from '@taintdeck/manifests';
import { insertPlan, Previewer, updateSteps, type WholePlan } from '@taintdeck/plans';
import {
  Clock,
  DomainError,
  Handles,
  LiveEvents,
  type Actor,
  type Call,
  type Reply,
} from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import pLimit from 'p-limit';
import { replay } from './replay/replay';
import { storyOf } from './stories/stories';

/** Loads the made-up clusters, each with the week that led to its present state. */
@Injectable()
export class SampleFleet {
  /** So that a second request does not answer with clusters that the first is still filling. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly directory: ClusterDirectory,
    private readonly snapshots: Snapshots,
    private readonly views: ClusterViews,
    private readonly previewer: Previewer,
    private readonly events: LiveEvents,
  ) {}

  @Handles(addSampleFleet)
  add({ actor }: Call<typeof addSampleFleet>): Promise<Reply<typeof addSampleFleet>> {
    return this.inTurn(() => this.loadMissing(actor));
  }

  /** The prefix keeps the samples clear of real clusters' names, and of grants for them. */
  private async loadMissing(actor: Actor): Promise<Reply<typeof addSampleFleet>> {
    // Kubernetes dates objects to the second, and the week must meet those dates.
    const now = new Date(Math.floor(this.clock.now().getTime() / 1000) * 1000);
    const items = [];
    for (const sample of sampleFleet(now)) {
      const name = `sample-${sample.name}`;
      const existing = await this.directory.byName(name);
      if (existing && existing.source !== 'sample')
        throw new DomainError('conflict', 'cluster_exists', { name });
      if (!existing) await this.load(actor, name, sample, now);
      items.push(await this.views.get(actor, name));
    }
    return { items, nextCursor: null };
  }

  private async load(actor: Actor, name: string, sample: SampleCluster, now: Date): Promise<void> {
    const present = sampleRecords(sample);
    const entry = await this.snapshots.open(actor, { name, source: 'sample', labels: sample.labels });
    const week = await replay(storyOf(sample.name), { entry, present, now }, this.previewer);
    await this.storePlans(entry, week.plans);
    await this.snapshots.store(actor, entry, { records: present, unread: [], past: week });
    await this.events.raise('plans', name);
    await this.events.raise('changes', name);
  }

  private async storePlans({ id, name }: ClusterEntry, plans: readonly WholePlan[]): Promise<void> {
    await this.database.prisma.$transaction(async (transaction) => {
      // A removal takes the same lock, so it either finds these plans or is found here.
      await lockChain(transaction, id);
      if ((await transaction.cluster.count({ where: { id, removedAt: null } })) === 0)
        throw new DomainError('not-found', 'cluster_not_found', { name });
      for (const whole of plans) {
        await insertPlan(transaction, whole);
        await updateSteps(transaction, whole.plan.id, whole.steps);
      }
    });
  }
}
