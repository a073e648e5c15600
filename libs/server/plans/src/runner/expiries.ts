import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { ReadOptions } from '@taintdeck/fleet';
import {
  directly,
  expiryGraceMs,
  isBeingReverted,
  mayHarm,
  newPlan,
  personOf,
  stepsOf,
} from '@taintdeck/planning';
import { Clock, Config, Loop, Loops, systemActor } from '@taintdeck/platform';
import { reason } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import { ReversalDrafter } from '../drafting/reversal-drafter';
import { PlanLife } from '../life/plan-life';
import { Recovery } from '../life/recovery';
import { approvalReasonsOf } from '../preview/approval-need';
import { Previewer } from '../preview/previewer';
import { loadedOf, readWholePlan } from '../store/family-rows';
import { lateExpiries } from '../store/late-expiries';
import type { Contents, WholePlan } from '../store/plan-model';
import { PlanStore } from '../store/plan-store';
import { Tasks } from './tasks';

interface Reversal {
  readonly contents: Contents;
  /** The clusters that answered. */
  readonly assessed: readonly string[];
  readonly mayHarm: boolean;
  readonly leavesSome: boolean;
}

/** Reverses plans whose time is up. Every replica tries; the plan's lock lets one of them through. */
@Injectable()
export class Expiries implements OnModuleDestroy {
  private readonly loop: Loop;
  private readonly tasks = new Tasks('An expiry');
  private late = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly life: PlanLife,
    private readonly recovery: Recovery,
    private readonly reversals: ReversalDrafter,
    private readonly previewer: Previewer,
    private readonly clock: Clock,
    private readonly config: Config,
    loops: Loops,
  ) {
    this.loop = loops.add('Looking for expiries', 30_000, () => this.round(), { plans: 250 });
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop.stop();
    await this.tasks.finishedOrAbandoned();
  }

  private async round(): Promise<void> {
    const now = this.clock.now().getTime();
    const plans = await this.database.prisma.plan.findMany({
      where: {
        OR: [
          { expiryStatus: 'scheduled' },
          { expiryStatus: 'started', expiresAt: { gt: new Date(now - expiryGraceMs) } },
        ],
      },
      select: { id: true, expiresAt: true, expiryStatus: true },
    });
    for (const { id, expiresAt, expiryStatus } of plans) {
      const dueInMs = (expiresAt?.getTime() ?? Infinity) - now;
      if (dueInMs <= 0 && expiryStatus === 'scheduled' && !this.config.flags.readOnly)
        this.tasks.start(id, () => this.expire(id));
      this.loop.wake(dueInMs > 0 ? dueInMs : 1000);
    }
    await this.announceLate(new Date(now));
  }

  /** An expiry turns overdue by time alone, and findings, notifications and open pages must hear of it. */
  private async announceLate(now: Date): Promise<void> {
    const late = await lateExpiries(this.database.prisma, now);
    for (const { plan, clusterPlans } of late)
      if (!this.late.has(plan.id))
        await this.store.announce(clusterPlans.map(({ clusterName }) => clusterName));
    this.late = new Set(late.map(({ plan }) => plan.id));
  }

  private async expire(id: string): Promise<void> {
    const stored = await readWholePlan(this.database.prisma, id);
    if (!stored || isBeingReverted(loadedOf(stored))) return;
    const { status, updatedAt: seenAt } = stored.plan;
    // A plan that is running is only told to stop.
    const made =
      status === 'applying' ? null : await this.reversalOf(await this.recovery.beforeReversal(stored));
    const reversal = made && { id: made.whole.plan.id, assessed: made.assessed };
    await this.life.send(id, { type: 'expire', seenAt, reversal }, { reversal: made?.whole });
  }

  private async reversalOf(
    source: WholePlan,
  ): Promise<{ whole: WholePlan; assessed: readonly string[] } | null> {
    // A slow cluster must not make the others late, but it gets its time before a person is called for it.
    const prompt = await this.draft(source, { maxAge: 0, timeout: 4000 });
    const inDoubt = prompt.mayHarm && prompt.assessed.length < prompt.contents.clusterPlans.length;
    const drafted = inDoubt ? await this.draft(source, { maxAge: 0 }) : prompt;
    const { contents, assessed, mayHarm: waits, leavesSome } = drafted;
    if (contents.steps.length === 0) return null;
    const byRules = waits
      ? await approvalReasonsOf(this.database.prisma, { ...contents, method: directly })
      : [];
    const plan = newPlan(
      {
        id: randomUUID(),
        origin: 'expiry',
        reason: `Expiry: ${source.plan.reason}`,
        sourcePlanId: source.plan.id,
        leavesSome,
        author: personOf(systemActor),
        createdAt: this.clock.now(),
        approvalReasons: waits ? [reason('expiry_would_harm'), ...byRules] : [],
      },
      contents.steps,
    );
    return { whole: { ...contents, plan: { ...plan, input: null }, family: [] }, assessed };
  }

  private async draft(source: WholePlan, age: ReadOptions): Promise<Reversal> {
    const drafts = await this.reversals.ofPlan(source, age);
    const request = { actor: systemActor, method: directly, askApiServer: false, lasting: false };
    const { clusterPlans, steps } = await this.previewer.preview(drafts, request);
    return {
      contents: { clusterPlans, steps },
      assessed: drafts.filter(({ fault }) => !fault).map(({ cluster }) => cluster.id),
      mayHarm: clusterPlans.some((clusterPlan) => mayHarm(clusterPlan.preview, stepsOf(clusterPlan, steps))),
      leavesSome: drafts.some((draft) => draft.leavesSome),
    };
  }
}
