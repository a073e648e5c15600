import { Injectable } from '@nestjs/common';
import { Authenticator } from '@taintdeck/access';
import { actorParams, applyPlan, retryPlan } from '@taintdeck/contract';
import {
  answerBeforehand,
  isOutstanding,
  openActions,
  type Outcome,
  type Plan,
  type StartCheck,
} from '@taintdeck/planning';
import type { Snapshot } from '@taintdeck/fleet';
import { type Call, Clock, Config, DomainError, Handles, type Actor } from '@taintdeck/platform';
import { reason, type Reason } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import { Observations, statesIn } from '../observing/observations';
import { differenceView } from '../reading/impact-view';
import { PlanViews, type PlanView } from '../reading/plan-views';
import { blockersView } from '../reading/preview-view';
import { refusalOf, type Demands } from '../rights/plan-rights';
import { senderOf } from '../rights/sender';
import { forbiddenToleration } from '../rules/rule-checks';
import { readRules } from '../rules/rule-rows';
import { overlapError, overlapOf } from '../store/expiry-overlap';
import { loadedOf, readWholePlan } from '../store/family-rows';
import { holderOf } from '../store/held-nodes';
import type { States, WholePlan } from '../store/plan-model';
import { readClusterPlans } from '../store/plan-rows';
import { PlanStore } from '../store/plan-store';
import { seenBy } from '../store/visibility';
import { ApprovalChecks } from './approval-checks';
import { PlanLife } from './plan-life';
import { maxAgeFor, reassess, type Reassessed } from './reassess';

type Check = StartCheck & { readonly assessed: readonly Reassessed[] };

/** So that one slow cluster does not make a scheduled plan late in the others. */
const startWithinMs = 10_000;

/** Gathers what a start is decided on: rights, harm and approval rules, all as they are now. */
@Injectable()
export class Applier {
  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly life: PlanLife,
    private readonly observations: Observations,
    private readonly views: PlanViews,
    private readonly config: Config,
    private readonly authenticator: Authenticator,
    private readonly approvals: ApprovalChecks,
    private readonly clock: Clock,
  ) {}

  @Handles(applyPlan)
  apply({ actor, params }: Call<typeof applyPlan>): Promise<PlanView> {
    return this.start(actor, params.id, 'apply');
  }

  @Handles(retryPlan)
  retry({ actor, params }: Call<typeof retryPlan>): Promise<PlanView> {
    return this.start(actor, params.id, 'retry');
  }

  /** Starts a scheduled plan whose time has come, or ends it. */
  async begin(id: string): Promise<void> {
    const noticedAt = this.clock.now();
    const whole = await readWholePlan(this.database.prisma, id);
    if (whole?.plan.status !== 'scheduled') return;
    const { plan, clusterPlans, steps } = whole;
    const read = { maxAge: maxAgeFor(plan, steps), timeout: startWithinMs };
    const snapshots = await this.observations.ofClusters(clusterPlans, read);
    const barred = await this.barTo(plan, { ...whole, method: plan.method }, statesIn(snapshots));
    await this.life.send(id, { type: 'begin', noticedAt, barred, check: await this.check(whole, snapshots) });
  }

  /** Why these steps may not be written now, by the present rights of whoever applied the plan. */
  async barTo({ appliedBy, author }: Plan, demands: Demands, states: States): Promise<Reason | null> {
    if (this.config.flags.readOnly) return reason('read_only');
    const person = appliedBy ?? author;
    const actor = await this.authenticator.actorById(person.type, person.id);
    if (!actor) return reason('applier_gone', actorParams(person));
    return refusalOf(actor, 'edit', demands, states) && reason('applier_lacks_right', actorParams(person));
  }

  private async start(actor: Actor, id: string, type: 'apply' | 'retry'): Promise<PlanView> {
    const whole = await this.store.find(actor, id);
    const plan = loadedOf(whole);
    const age = openActions(plan).includes(type) ? { maxAge: maxAgeFor(plan, whole.steps) } : {};
    const snapshots = await this.observations.ofClusters(whole.clusterPlans, age);
    const by = senderOf(actor, whole, statesIn(snapshots));
    const answer = answerBeforehand(plan, type, by);
    if (this.config.flags.readOnly && answer?.refusal?.kind !== 'forbidden')
      throw new DomainError('forbidden', 'read_only');
    if (answer) await this.throwRefusal(actor, whole, answer, []);
    else {
      const check = await this.check(whole, snapshots);
      const outcome = await this.life.send(id, { type, by, check, seenAt: plan.updatedAt }, { actor });
      await this.throwRefusal(actor, whole, outcome, check.assessed);
    }
    return this.views.get(actor, id);
  }

  private async check(whole: WholePlan, snapshots: readonly Snapshot[]): Promise<Check> {
    const { prisma } = this.database;
    const { plan, clusterPlans, steps, family } = whole;
    const outstanding = steps.filter(isOutstanding);
    const answered = snapshots.filter(({ fault }) => !fault);
    const assessed = await reassess(this.database, whole, answered, outstanding);
    return {
      assessed,
      unreachable: clusterPlans.flatMap(({ clusterId }) => {
        const snapshot = snapshots.find(({ cluster }) => cluster.id === clusterId);
        const fault = snapshot ? snapshot.fault : reason('step_cluster_removed');
        const hasWork = outstanding.some((step) => step.clusterId === clusterId);
        return fault && hasWork ? { clusterId, fault } : [];
      }),
      blocked: [...assessed, ...clusterPlans.map(({ preview }) => preview)].some(
        ({ blockers }) => blockers.length > 0,
      ),
      ...(await this.approvals.of(whole)),
      // An expiry only ends what was meant to be temporary, whether it runs by itself or waits for a person.
      forbidden:
        plan.origin === 'expiry'
          ? null
          : forbiddenToleration(await readRules(prisma), snapshots, outstanding),
      overlap: await overlapOf(prisma, outstanding, [plan, ...family]),
      held: await holderOf(prisma, plan, outstanding),
    };
  }

  private async throwRefusal(
    actor: Actor,
    { plan, clusterPlans }: WholePlan,
    { refusal }: Outcome,
    assessed: readonly Reassessed[],
  ): Promise<void> {
    if (!refusal) return;
    const { kind, reason: cause } = refusal;
    if (cause.code === 'expiry_pending') throw overlapError(cause);
    if (cause.code === 'plan_stale') {
      const difference = differenceView(seenBy(actor, await readClusterPlans(this.database.prisma, plan.id)));
      throw new DomainError(kind, cause, {}, { difference });
    }
    if (cause.code !== 'plan_blocked') throw new DomainError(kind, cause);
    const blockers = seenBy(actor, clusterPlans).flatMap((clusterPlan) => {
      const now = assessed.find(({ clusterId }) => clusterId === clusterPlan.clusterId)?.blockers ?? [];
      return blockersView(clusterPlan, now.length > 0 ? now : clusterPlan.preview.blockers);
    });
    throw new DomainError(kind, cause, {}, { blockers });
  }
}
