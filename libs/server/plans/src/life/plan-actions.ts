import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import {
  approvePlan,
  breakGlass,
  cancelPlan,
  extendPlan,
  pausePlan,
  rejectPlan,
  releaseNode,
  resumePlan,
  skipNode,
} from '@taintdeck/contract';
import {
  answerBeforehand,
  type Action,
  type Outcome,
  type PlanEvent,
  type Sender,
} from '@taintdeck/planning';
import { type Call, Clock, DomainError, Handles, log, type Actor } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { Observations } from '../observing/observations';
import { PlanViews, type PlanView } from '../reading/plan-views';
import { senderOf } from '../rights/sender';
import { loadedOf } from '../store/family-rows';
import type { WholePlan } from '../store/plan-model';
import { readPlan } from '../store/plan-rows';
import { PlanStore } from '../store/plan-store';
import { futureInstant } from './future-instant';
import { PlanLife } from './plan-life';

export interface Admitted {
  readonly whole: WholePlan;
  readonly by: Sender;
}

const stopWithinMs = 3000;

/** Makes events of what people ask, and errors of the refusals. */
@Injectable()
export class PlanActions {
  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly life: PlanLife,
    private readonly observations: Observations,
    private readonly views: PlanViews,
    private readonly clock: Clock,
  ) {}

  @Handles(approvePlan)
  approve({ actor, params, body }: Call<typeof approvePlan>): Promise<PlanView> {
    return this.decide(actor, params.id, 'approve', body);
  }

  @Handles(rejectPlan)
  reject({ actor, params, body }: Call<typeof rejectPlan>): Promise<PlanView> {
    return this.decide(actor, params.id, 'reject', body);
  }

  @Handles(breakGlass)
  breakGlass({ actor, params, body }: Call<typeof breakGlass>): Promise<PlanView> {
    return this.decide(actor, params.id, 'break-glass', { ...body, comment: body.reason });
  }

  /** Gives a running plan a moment to stop, so that the reply can show it stopped. */
  @Handles(cancelPlan)
  async cancel({ actor, params: { id } }: Call<typeof cancelPlan>): Promise<PlanView> {
    const { by } = await this.admit(actor, id, 'cancel');
    await this.send(actor, id, { type: 'cancel', by });
    const deadline = performance.now() + stopWithinMs;
    while (performance.now() < deadline && (await readPlan(this.database.prisma, id))?.status === 'applying')
      await sleep(50);
    return this.views.get(actor, id);
  }

  @Handles(extendPlan)
  async extend({ actor, params: { id }, body }: Call<typeof extendPlan>): Promise<PlanView> {
    const { by } = await this.admit(actor, id, 'extend');
    const expiresAt = futureInstant(body.expiresAt, this.clock.now());
    await this.send(actor, id, { type: 'extend', by, expiresAt, seenAt: dateOf(body.updatedAt) });
    return this.views.get(actor, id);
  }

  @Handles(pausePlan)
  async pause({ actor, params: { id } }: Call<typeof pausePlan>): Promise<PlanView> {
    await this.send(actor, id, { type: 'pause', by: (await this.admit(actor, id, 'pause')).by });
    return this.views.get(actor, id);
  }

  @Handles(resumePlan)
  async resume({ actor, params: { id }, body }: Call<typeof resumePlan>): Promise<PlanView> {
    await this.send(actor, id, { type: 'resume', by: (await this.admit(actor, id, 'resume')).by, ...body });
    return this.views.get(actor, id);
  }

  @Handles(releaseNode)
  release(call: Call<typeof releaseNode>): Promise<PlanView> {
    return this.atNode('release', call);
  }

  @Handles(skipNode)
  skip(call: Call<typeof skipNode>): Promise<PlanView> {
    return this.atNode('skip', call);
  }

  /** Throws unless the plan, as it is now, takes this action from this actor. */
  async admit(actor: Actor, id: string, action: Action): Promise<Admitted> {
    const whole = await this.store.find(actor, id);
    const by = senderOf(actor, whole, await this.observations.statesOf(whole.clusterPlans));
    throwRefusal(answerBeforehand(loadedOf(whole), action, by));
    return { whole, by };
  }

  private async atNode(
    type: 'release' | 'skip',
    { actor, params: { id }, body }: Call<typeof skipNode>,
  ): Promise<PlanView> {
    const { whole, by } = await this.admit(actor, id, type);
    const clusterId =
      whole.clusterPlans.find(({ clusterName }) => clusterName === body.cluster)?.clusterId ?? null;
    await this.send(actor, id, { type, by, clusterId, ...body });
    return this.views.get(actor, id);
  }

  private async decide(
    actor: Actor,
    id: string,
    type: 'approve' | 'reject' | 'break-glass',
    { comment = null, updatedAt }: { readonly comment?: string | null; readonly updatedAt?: string },
  ): Promise<PlanView> {
    const { whole, by } = await this.admit(actor, id, type);
    await this.send(actor, id, { type, by, comment, seenAt: dateOf(updatedAt) ?? whole.plan.updatedAt });
    if (type === 'break-glass')
      log.warn({ planId: id, actor: actor.name, reason: comment }, 'An admin broke glass');
    return this.views.get(actor, id);
  }

  private async send(actor: Actor, id: string, event: PlanEvent): Promise<void> {
    throwRefusal(await this.life.send(id, event, { actor }));
  }
}

function throwRefusal(outcome: Outcome | null): void {
  if (outcome?.refusal) throw new DomainError(outcome.refusal.kind, outcome.refusal.reason);
}

function dateOf(text: string | undefined): Date | undefined {
  return text === undefined ? undefined : new Date(text);
}
