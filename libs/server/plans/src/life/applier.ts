import { Injectable } from '@nestjs/common';
import {
  answerBeforehand,
  isOutstanding,
  openActions,
  type Outcome,
  type StartCheck,
} from '@taintdeck/planning';
import type { Snapshot } from '@taintdeck/fleet';
import { type Call, Config, DomainError, Handles, type Actor } from '@taintdeck/platform';
import { reason } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import { Observations, statesIn } from '../observing/observations';
import { approvalReasonsOf } from '../preview/approval-need';
import { differenceView } from '../reading/impact-view';
import { PlanViews, type PlanView } from '../reading/plan-views';
import { blockersView } from '../reading/preview-view';
import { senderOf } from '../rights/sender';
import { overlapError, overlapOf } from '../store/expiry-overlap';
import { loadedOf } from '../store/family-rows';
import type { WholePlan } from '../store/plan-model';
import { readClusterPlans } from '../store/plan-rows';
import { PlanStore } from '../store/plan-store';
import { seenBy } from '../store/visibility';
import { PlanLife } from './plan-life';
import { maxAgeFor, reassess, type Reassessed } from './reassess';
import { applyPlan, retryPlan } from '@taintdeck/contract';

type Check = StartCheck & { readonly assessed: readonly Reassessed[] };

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
  ) {}

  @Handles(applyPlan)
  apply({ actor, params }: Call<typeof applyPlan>): Promise<PlanView> {
    return this.start(actor, params.id, 'apply');
  }

  @Handles(retryPlan)
  retry({ actor, params }: Call<typeof retryPlan>): Promise<PlanView> {
    return this.start(actor, params.id, 'retry');
  }

  private async start(actor: Actor, id: string, type: 'apply' | 'retry'): Promise<PlanView> {
    const whole = await this.store.find(actor, id);
    const plan = loadedOf(whole);
    const age = openActions(plan).includes(type) ? { maxAge: maxAgeFor(whole.steps) } : {};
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
      approvalReasons: await approvalReasonsOf(prisma, { clusterPlans, steps, method: plan.method }),
      overlap: await overlapOf(prisma, outstanding, [plan, ...family]),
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
