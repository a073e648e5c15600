import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  createPlan,
  ListWindow,
  type Operation,
  revertPlan,
  undoChange,
  type DraftOf,
  type PlanInput,
  previewPlan,
  refreshPlan,
} from '@taintdeck/contract';
import {
  checkMethod,
  directly,
  newPlan,
  personOf,
  writersOf,
  type Method,
  type NewPlan,
  type Plan,
  type Step,
} from '@taintdeck/planning';
import { type Call, Clock, DomainError, Handles, type Actor } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { RequestDrafter } from './drafting/request-drafter';
import { ReversalDrafter } from './drafting/reversal-drafter';
import { asSuccessor } from './drafting/successor';
import { futureInstant } from './life/future-instant';
import { PlanActions } from './life/plan-actions';
import { PlanLife } from './life/plan-life';
import { Recovery } from './life/recovery';
import { approvalReasonsOf } from './preview/approval-need';
import { CredentialCheck } from './preview/credential-check';
import { Previewer, type ObservedDraft } from './preview/previewer';
import { PlanViews, type PlanView } from './reading/plan-views';
import { previewView } from './reading/preview-view';
import { forbiddenToleration, ruleWarnings } from './rules/rule-checks';
import { readRules } from './rules/rule-rows';
import { overlapError, overlapOf } from './store/expiry-overlap';
import { readFamily } from './store/family-rows';
import type { StoredPlan, WholePlan } from './store/plan-model';
import { insertPlan } from './store/plan-rows';
import { PlanStore } from './store/plan-store';
import { seenBy, seesAllOf } from './store/visibility';

const forPreview = { maxAge: 1000 };

type Request<Op extends Operation> = Pick<Call<Op>, 'actor' | 'params' | 'body'>;
type PlanFields = Omit<NewPlan, 'id' | 'author' | 'createdAt'> &
  Partial<Pick<StoredPlan, 'input' | 'createdAt'>>;

/** Makes plans. Nothing here changes a cluster. */
@Injectable()
export class Planner {
  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly requests: RequestDrafter,
    private readonly reversals: ReversalDrafter,
    private readonly previewer: Previewer,
    private readonly credentials: CredentialCheck,
    private readonly actions: PlanActions,
    private readonly life: PlanLife,
    private readonly recovery: Recovery,
    private readonly views: PlanViews,
    private readonly clock: Clock,
  ) {}

  @Handles(previewPlan)
  async preview({ actor, body: input }: Call<typeof previewPlan>): Promise<DraftOf<typeof previewPlan>> {
    const { askApiServer } = input;
    const { startAt } = timesOf(input, this.clock.now());
    const method = methodOf(input);
    const drafts = await this.requests.draft(actor, input, askApiServer ? forPreview : {});
    const contents = await this.previewUnderRules(drafts, {
      actor,
      method,
      mayDrain: input.strategy === 'auto',
      startsLater: startAt !== null,
      askApiServer,
      lasting: input.expiresAt === undefined,
    });
    await this.refuseOverlap(contents.steps, []);
    const window = new ListWindow(input);
    return {
      ...previewView(seenBy(actor, contents.clusterPlans), contents, window),
      omitted: window.omitted,
      approvalReasons: await approvalReasonsOf(this.database.prisma, contents),
    };
  }

  @Handles(createPlan)
  async create(
    { actor, body: input }: Request<typeof createPlan>,
    refreshed?: WholePlan,
    inheritsLimit = false,
  ): Promise<PlanView> {
    const times = timesOf(input, this.clock.now());
    const method = methodOf(input);
    const asked = await this.requests.draft(actor, input, forPreview, refreshed?.steps);
    const drafts = refreshed
      ? await asSuccessor(this.database.prisma, asked, refreshed, times.startAt)
      : asked;
    return this.save(
      actor,
      drafts,
      {
        origin: 'edit',
        reason: input.reason,
        input,
        method,
        ...times,
        sourcePlanId: refreshed?.plan.id ?? null,
        writers: refreshed ? writersOf(refreshed.plan) : [],
      },
      inheritsLimit,
    );
  }

  @Handles(revertPlan)
  async revert(
    { actor, params: { id }, body }: Request<typeof revertPlan>,
    writers: string[] = [],
  ): Promise<PlanView> {
    // Before the source is read, so that whatever it writes afterwards counts as later.
    const createdAt = this.clock.now();
    const source = await this.recovery.beforeReversal((await this.actions.admit(actor, id, 'revert')).whole);
    const fields = {
      origin: 'revert',
      reason: body.reason ?? `Revert: ${source.plan.reason}`,
      sourcePlanId: id,
      createdAt,
      writers,
    } as const;
    return this.save(actor, await this.reversals.ofPlan(source), fields);
  }

  @Handles(undoChange)
  async undo(
    { actor, params: { id }, body }: Request<typeof undoChange>,
    writers: string[] = [],
  ): Promise<PlanView> {
    const { drafts, planId } = await this.reversals.ofChange(actor, id);
    const fields = {
      reason: body.reason ?? `Undo change ${id}`,
      sourceChangeId: id,
      sourcePlanId: planId,
      writers,
    };
    return this.save(actor, drafts, { origin: 'undo', ...fields });
  }

  @Handles(refreshPlan)
  async refresh({ actor, params: { id }, body: changes }: Call<typeof refreshPlan>): Promise<PlanView> {
    const { whole: old, by } = await this.actions.admit(actor, id, 'refresh');
    const { input, startAt, expiresAt, sourceChangeId, sourcePlanId, reason: why } = old.plan;
    // The request may name clusters in which it found nothing to do.
    if (!seesAllOf(actor, old.clusterPlans)) throw new DomainError('forbidden', 'plan_partly_hidden');
    const reversal = { actor, params: { id: sourceChangeId ?? sourcePlanId ?? '' }, body: { reason: why } };
    let fresh: PlanView;
    if (input) {
      const ahead = startAt && startAt > this.clock.now() ? startAt : undefined;
      const body = {
        ...input,
        startAt: ahead?.toISOString(),
        expiresAt: expiresAt?.toISOString(),
        ...changes,
      };
      fresh = await this.create({ actor, params: {}, body }, old, changes.maxEvictions === undefined);
    } else if (sourceChangeId !== null) fresh = await this.undo(reversal, writersOf(old.plan));
    else fresh = await this.revert(reversal, writersOf(old.plan));
    await this.life.send(id, { type: 'refresh', by }, { actor });
    return fresh;
  }

  private async save(
    actor: Actor,
    drafts: readonly ObservedDraft[],
    fields: PlanFields,
    inheritsLimit = false,
  ): Promise<PlanView> {
    const targeted = drafts.filter(({ steps }) => steps.length > 0);
    if (targeted.length === 0) throw new DomainError('conflict', 'revert_targets_gone');
    for (const { cluster } of targeted) {
      const bar = this.previewer.writeBar(cluster);
      if (bar) throw bar;
    }
    const { prisma } = this.database;
    const { method, ...contents } = await this.previewUnderRules(drafts, {
      actor,
      method: fields.method ?? directly,
      mayDrain: fields.input?.strategy === 'auto',
      inheritsLimit,
      startsLater: Boolean(fields.startAt),
      askApiServer: true,
      lasting: fields.origin === 'edit' && !fields.expiresAt,
    });
    const family = fields.sourcePlanId ? await readFamily(prisma, fields.sourcePlanId) : [];
    await this.refuseOverlap(contents.steps, family);
    const approvalReasons = await approvalReasonsOf(prisma, { ...contents, method });
    const made = { id: randomUUID(), author: personOf(actor), createdAt: this.clock.now() };
    const leavesSome = drafts.some((draft) => draft.leavesSome);
    const plan = newPlan({ ...made, ...fields, method, approvalReasons, leavesSome }, contents.steps);
    const whole = { ...contents, plan: { ...plan, input: fields.input ?? null }, family };
    await prisma.$transaction((transaction) => insertPlan(transaction, whole));
    await this.store.announce(whole.clusterPlans.map(({ clusterName }) => clusterName));
    return this.views.of(actor, whole);
  }

  private async previewUnderRules(
    drafts: readonly ObservedDraft[],
    request: Parameters<Previewer['preview']>[1],
  ): ReturnType<Previewer['preview']> {
    const rules = await readRules(this.database.prisma);
    const warned = await Promise.all(
      drafts.map(async (draft) => ({
        ...draft,
        warnings: [
          ...(request.askApiServer ? [] : await this.credentials.warningsFor(draft)),
          ...ruleWarnings(rules, draft, draft.steps),
          ...draft.warnings,
        ],
      })),
    );
    const contents = await this.previewer.preview(warned, request);
    const forbidden = forbiddenToleration(rules, drafts, contents.steps);
    if (forbidden) throw new DomainError('conflict', forbidden);
    return contents;
  }

  private async refuseOverlap(steps: readonly Step[], family: readonly Plan[]): Promise<void> {
    const overlap = await overlapOf(this.database.prisma, steps, family);
    if (overlap) throw overlapError(overlap);
  }
}

function methodOf(input: Omit<PlanInput, 'reason'>): Method {
  const { strategy = 'auto', consent, drainTimeoutSeconds, fenceFirst, maxEvictions, waves, rolling } = input;
  const usual = rolling ? 'evacuate' : 'direct';
  const method: Method = {
    strategy: strategy === 'auto' ? usual : strategy,
    consent,
    drainTimeoutSeconds,
    fenceFirst,
    maxEvictions,
    waves,
    rolling,
  };
  checkMethod(method, input);
  return method;
}

function timesOf(
  { startAt, expiresAt }: Omit<PlanInput, 'reason'>,
  now: Date,
): Pick<Plan, 'startAt' | 'expiresAt'> {
  const start = startAt === undefined ? null : futureInstant(startAt, now, 'start_in_past');
  const expiry = expiresAt === undefined ? null : futureInstant(expiresAt, now);
  if (start && expiry && expiry <= start) throw new DomainError('invalid', 'start_after_expiry');
  return { startAt: start, expiresAt: expiry };
}
