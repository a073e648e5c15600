import { Injectable } from '@nestjs/common';
import { AccessLog } from '@taintdeck/access';
import type { ClusterSession } from '@taintdeck/fleet';
import { changedFields, transition, type Effect, type Outcome, type PlanEvent } from '@taintdeck/planning';
import { Clock, systemActor, type Actor } from '@taintdeck/platform';
import { Database, type Transaction } from '@taintdeck/store';
import { loadedOf, lockFamily, readFamily } from '../store/family-rows';
import type { WholePlan } from '../store/plan-model';
import {
  insertPlan,
  readClusterPlans,
  readSteps,
  updateClusterPlan,
  updatePlan,
  updateSteps,
} from '../store/plan-rows';
import { PlanStore } from '../store/plan-store';

export interface Circumstances {
  /** For the access log. */
  readonly actor?: Actor;
  /** The event is taken only while this session's lease holds. */
  readonly session?: ClusterSession;
  /** The plan that an `expire` names. */
  readonly reversal?: WholePlan;
}

interface Turn extends Circumstances {
  readonly transaction: Transaction;
  /** The names of the clusters in which a plan has changed. */
  readonly changedIn: Set<string>;
}

/** Loads a plan under its lock, has `transition` take an event, stores the result and carries out the effects. */
@Injectable()
export class PlanLife {
  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly accessLog: AccessLog,
    private readonly clock: Clock,
  ) {}

  async send(id: string, event: PlanEvent, circumstances: Circumstances = {}): Promise<Outcome> {
    const changedIn = new Set<string>();
    const outcome = await this.database.prisma.$transaction(async (transaction) => {
      await circumstances.session?.assertLease(transaction);
      await lockFamily(transaction, id);
      return this.take({ ...circumstances, transaction, changedIn }, id, event);
    });
    await this.store.announce(changedIn);
    return outcome;
  }

  private async take(turn: Turn, planId: string, event: PlanEvent): Promise<Outcome> {
    const { transaction, changedIn } = turn;
    const family = await readFamily(transaction, planId);
    const stored = family.find(({ id }) => id === planId);
    if (!stored) throw new Error(`There is no plan ${planId}`);
    const named = event.type === 'results' && { position: { in: event.results.map((one) => one.position) } };
    const clusterPlans = await transaction.clusterPlan.findMany({
      where: { planId },
      select: { clusterId: true, clusterName: true, active: true, assessedAt: true },
    });
    const before = loadedOf({
      plan: stored,
      family: family.filter((each) => each !== stored),
      steps: await readSteps(transaction, { planId, ...named }),
      clusterPlans,
    });

    const outcome = transition(before, { ...event, at: this.clock.now() });

    const { plan, effects } = outcome;
    const fields = changedFields(before, plan);
    const steps = plan.steps.filter((step, index) => step !== before.steps[index]);
    if (fields.updatedAt) await updatePlan(transaction, planId, fields);
    await updateSteps(transaction, planId, steps);
    for (const { clusterId } of before.running.filter((cluster) => !plan.running.includes(cluster)))
      await updateClusterPlan(transaction, { planId, clusterId }, { active: false });
    for (const { clusterId, assessedAt } of plan.running.filter(
      (cluster) => !before.running.includes(cluster),
    ))
      await updateClusterPlan(transaction, { planId, clusterId }, { active: true, assessedAt });
    const stepsIn = new Set(steps.map(({ clusterId }) => clusterId));
    for (const { clusterId, clusterName } of clusterPlans)
      if (fields.updatedAt || plan.running !== before.running || stepsIn.has(clusterId))
        changedIn.add(clusterName);
    for (const effect of effects) await this.carryOut(turn, planId, effect);
    return outcome;
  }

  private async carryOut(turn: Turn, planId: string, effect: Effect): Promise<unknown> {
    const { transaction, actor = systemActor, reversal } = turn;
    switch (effect.type) {
      case 'send':
        return this.take(turn, effect.planId, effect.event);
      case 'store-reversal':
        return reversal && insertPlan(transaction, reversal);
      case 'store-growth':
        for (const { clusterId, growth } of effect.grown)
          await updateClusterPlan(transaction, { planId, clusterId }, { growth });
        return;
      case 'watch-workloads':
        return transaction.$executeRaw`
          UPDATE plan_parts SET watched_since = ${this.clock.now()},
            drain = drain || '{"remaining": 0, "waitingOn": [], "evictOnce": {}}' WHERE plan_id = ${planId}`;
      case 'log':
        // One entry for each cluster, so that each is hidden with its own.
        for (const { clusterId, clusterName: cluster, summary } of await readClusterPlans(
          transaction,
          planId,
        )) {
          if (clusterId !== (effect.clusterId ?? clusterId)) continue;
          const entry = {
            action: `plan.${effect.verb}`,
            target: planId,
            cluster,
            details: effect.details ?? {},
          };
          if (summary.changes.length > 0) await this.accessLog.record(actor, entry, transaction);
        }
        return;
    }
  }
}
