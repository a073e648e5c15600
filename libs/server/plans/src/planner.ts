import { Injectable } from '@nestjs/common';
import type {
  BodyOf,
  DraftOf,
  PlanInput,
  PlanPreviewInput,
  previewPlan,
  refreshPlan,
} from '@taintdeck/contract';
import { directly, isWaiting, personOf, type Method } from '@taintdeck/planning';
import { DomainError, type Actor } from '@taintdeck/platform';
import { reason } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import { approvalReasonsOf } from './preview/approval-need';
import { RequestDrafter } from './drafting/request-drafter';
import { ReversalDrafter } from './drafting/reversal-drafter';
import { conclude } from './life/settle';
import { refuseOverlap } from './store/expiry-overlap';
import { futureInstant, newPlan, type PlanFields } from './life/new-plan';
import { Observations } from './observing/observations';
import { requireAllowed, requireOpen } from './rights/plan-actions';
import type { WholePlan } from './store/plan-model';
import { insertPlan } from './store/plan-rows';
import { PlanStore } from './store/plan-store';
import { Previewer, type PartDraft } from './preview/previewer';
import { PlanViews, type PlanView } from './reading/plan-views';
import { previewView } from './reading/preview-view';
import { partsSeenBy, seesAllOf } from './store/visibility';

/** To prove that a large cluster's watches are up to date takes a second, and apply will do that. */
const forPreview = { maxAge: 10_000 };

/** Makes plans. Nothing here changes a cluster. */
@Injectable()
export class Planner {
  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly requests: RequestDrafter,
    private readonly reversals: ReversalDrafter,
    private readonly previewer: Previewer,
    private readonly observations: Observations,
    private readonly views: PlanViews,
  ) {}

  async preview(actor: Actor, input: PlanPreviewInput): Promise<DraftOf<typeof previewPlan>> {
    const { askApiServer } = input;
    if (input.expiresAt !== undefined) futureInstant(input.expiresAt);
    const drafts = await this.requests.draft(actor, input, askApiServer ? forPreview : {});
    const contents = await this.previewer.preview(drafts, {
      actor,
      method: methodOf(input),
      askApiServer,
      lasting: input.expiresAt === undefined,
    });
    await refuseOverlap(this.database.prisma, contents.steps, []);
    return {
      ...previewView(partsSeenBy(actor, contents.parts), contents.steps),
      approvalReasons: await approvalReasonsOf(this.database.prisma, contents),
    };
  }

  async create(actor: Actor, input: PlanInput, refreshed?: WholePlan): Promise<PlanView> {
    const expiresAt = input.expiresAt === undefined ? null : futureInstant(input.expiresAt);
    const drafts = await this.requests.draft(actor, input, forPreview, refreshed?.steps);
    const method = methodOf(input);
    return this.save(actor, drafts, {
      origin: 'edit',
      reason: input.reason,
      input,
      method,
      expiresAt,
      sourcePlanId: refreshed?.plan.id ?? null,
    });
  }

  async revert(actor: Actor, id: string, why: string | undefined): Promise<PlanView> {
    // Before the source is read, so that whatever it writes afterwards counts as later.
    const createdAt = new Date();
    const source = await this.store.find(actor, id);
    requireAllowed(actor, 'revert', source, await this.observations.statesOf(source.parts));
    requireOpen('revert', source.plan, source.steps);
    const fields = {
      origin: 'revert',
      reason: why ?? `Revert: ${source.plan.reason}`,
      sourcePlanId: id,
      createdAt,
    } as const;
    return this.save(actor, await this.reversals.ofPlan(source), fields);
  }

  async undo(actor: Actor, id: string, why: string | undefined): Promise<PlanView> {
    const { drafts, planId } = await this.reversals.ofChange(actor, id);
    const fields = { reason: why ?? `Undo change ${id}`, sourceChangeId: id, sourcePlanId: planId };
    return this.save(actor, drafts, { origin: 'undo', ...fields });
  }

  async refresh(actor: Actor, id: string, changes: BodyOf<typeof refreshPlan>): Promise<PlanView> {
    const old = await this.store.find(actor, id);
    const { input, sourceChangeId, sourcePlanId, reason: why } = old.plan;
    requireAllowed(actor, 'refresh', old, await this.observations.statesOf(old.parts));
    // The request may name clusters in which it found nothing to do.
    if (!seesAllOf(actor, old.parts)) throw new DomainError('forbidden', 'plan_partly_hidden');
    requireOpen('refresh', old.plan, old.steps);
    let fresh: PlanView;
    if (input) fresh = await this.create(actor, { ...input, ...changes }, old);
    else if (sourceChangeId !== null) fresh = await this.undo(actor, sourceChangeId, why);
    else fresh = await this.revert(actor, sourcePlanId ?? '', why);
    await this.store.change(id, async (transaction, plan) => {
      if (isWaiting(plan)) await conclude(transaction, id, 'cancelled', reason('plan_superseded'));
    });
    return fresh;
  }

  private async save(
    actor: Actor,
    drafts: readonly PartDraft[],
    fields: Omit<PlanFields, 'author'>,
  ): Promise<PlanView> {
    const targeted = drafts.filter(({ steps }) => steps.length > 0);
    if (targeted.length === 0) throw new DomainError('conflict', 'revert_targets_gone');
    for (const { cluster } of targeted) {
      const bar = this.previewer.writeBar(cluster);
      if (bar) throw bar;
    }
    const { prisma } = this.database;
    const { method, ...contents } = await this.previewer.preview(drafts, {
      actor,
      method: fields.method ?? directly,
      isRefresh: Boolean(fields.sourcePlanId),
      askApiServer: true,
      lasting: fields.origin === 'edit' && !fields.expiresAt,
    });
    const [approvalReasons] = await Promise.all([
      approvalReasonsOf(prisma, { ...contents, method }),
      refuseOverlap(prisma, contents.steps, [fields.sourcePlanId ?? null]),
    ]);
    const whole = {
      ...contents,
      plan: newPlan(contents, { ...fields, method, author: personOf(actor), approvalReasons }),
    };
    await this.database.sqlTransaction((transaction) => insertPlan(transaction, whole));
    await this.store.announce(whole.plan.id, whole.parts);
    return this.views.of(actor, whole);
  }
}

function methodOf({ strategy, drainTimeoutSeconds, fenceFirst, maxEvictions, waves }: Method): Method {
  return { strategy, drainTimeoutSeconds, fenceFirst, maxEvictions, waves };
}
