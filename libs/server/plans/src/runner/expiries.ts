import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { directly, personOf, stepsOf, mayHarm } from '@taintdeck/planning';
import { Config, Loop, systemActor } from '@taintdeck/platform';
import { reason } from '@taintdeck/scheduling';
import { Database, Prisma, type Transaction } from '@taintdeck/store';
import { approvalReasonsOf } from '../preview/approval-need';
import { ReversalDrafter } from '../drafting/reversal-drafter';
import { launch } from '../life/launch';
import { newPlan } from '../life/new-plan';
import type { ReadOptions } from '@taintdeck/fleet';
import type { Contents, WholePlan } from '../store/plan-model';
import { insertPlan, readWholePlan, updatePlan } from '../store/plan-rows';
import { PlanStore } from '../store/plan-store';
import { Previewer, type PartDraft } from '../preview/previewer';
import { Tasks } from './tasks';

/** Reverses plans whose time is up. Every replica tries; the plan's lock lets one of them through. */
@Injectable()
export class Expiries implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly loop = new Loop('Looking for expiries', 1000, () => this.startDue());
  private readonly tasks = new Tasks('An expiry');

  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly reversals: ReversalDrafter,
    private readonly previewer: Previewer,
    private readonly config: Config,
  ) {}

  onApplicationBootstrap(): void {
    if (!this.config.flags.readOnly) this.loop.start();
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop.stop();
    await this.tasks.finishedOrAbandoned();
  }

  private async startDue(): Promise<void> {
    const due = await this.database.prepared<{ id: string; status: string }>(
      'due expiries',
      Prisma.sql`
        SELECT id, status FROM plans WHERE expiry_status = 'scheduled' AND expires_at <= ${new Date().toISOString()}`,
    );
    for (const { id, status } of due) {
      this.tasks.start(id, () => (status === 'applying' ? this.stop(id) : this.reverse(id)));
    }
  }

  private stop(id: string): Promise<void> {
    return this.store.change(id, async (transaction, { status, outcome }) => {
      if (status === 'applying' && !outcome)
        await updatePlan(transaction, id, { outcome: reason('plan_window_ended') });
    });
  }

  private async reverse(id: string): Promise<void> {
    if (await isBeingReverted(this.database.prisma, id)) return;
    const source = await readWholePlan(this.database.prisma, id);
    if (!source) return;
    // A slow cluster must not make the others late, but it gets its time before a person is called for it.
    const prompt = await this.reversalOf(source, { maxAge: 0, timeout: 4000 });
    const inDoubt = isRisky(prompt.contents) && prompt.drafts.some(({ fault }) => fault);
    const { drafts, contents } = inDoubt ? await this.reversalOf(source, { maxAge: 0 }) : prompt;
    const approvalReasons = isRisky(contents)
      ? [
          reason('expiry_would_harm'),
          ...(await approvalReasonsOf(this.database.prisma, { ...contents, method: directly })),
        ]
      : [];
    const author = personOf(systemActor);
    const plan = newPlan(contents, {
      origin: 'expiry',
      reason: `Expiry: ${source.plan.reason}`,
      sourcePlanId: id,
      author,
      approvalReasons,
    });
    await this.store.change(id, async (transaction, present) => {
      if (present.expiryStatus !== 'scheduled' || present.updatedAt > source.plan.updatedAt) return;
      if (await isBeingReverted(transaction, id)) return;
      if (contents.steps.length === 0) return updatePlan(transaction, id, { expiryStatus: 'cancelled' });
      await updatePlan(transaction, id, { expiryStatus: 'started', expiryPlanId: plan.id });
      await insertPlan(transaction, { ...contents, plan });
      if (plan.status !== 'planned') return;
      const judged = drafts.filter(({ fault }) => !fault).map(({ cluster }) => cluster.id);
      await launch(transaction, plan, { by: author, judged, unreachable: new Map() });
    });
  }

  private async reversalOf(
    source: WholePlan,
    age: ReadOptions,
  ): Promise<{ drafts: PartDraft[]; contents: Contents }> {
    const drafts = await this.reversals.ofPlan(source, age);
    const request = { actor: systemActor, method: directly, askApiServer: false, lasting: false };
    return { drafts, contents: await this.previewer.preview(drafts, request) };
  }
}

/** The expiry waits to see whether the revert leaves anything for it. */
async function isBeingReverted(client: Transaction, sourcePlanId: string): Promise<boolean> {
  return (await client.plan.count({ where: { sourcePlanId, origin: 'revert', status: 'applying' } })) > 0;
}

function isRisky({ parts, steps }: Contents): boolean {
  return parts.some((part) => mayHarm(part.preview, stepsOf(part, steps)));
}
