import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { actorParams } from '@taintdeck/contract';
import { DomainError, type Actor } from '@taintdeck/platform';
import { reason } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import type { WholePlan } from '../store/plan-model';
import { conclude } from './settle';
import { futureInstant } from './new-plan';
import { Observations } from '../observing/observations';
import { mayProlong, requireAllowed, requireOpen, type Action } from '../rights/plan-actions';
import { PlanLog } from '../store/plan-log';
import { readPlan, updatePlan } from '../store/plan-rows';
import { PlanStore } from '../store/plan-store';
import { PlanViews, type PlanView } from '../reading/plan-views';
import { expiringAt } from './source-plan';

const stopWithinMs = 3000;

@Injectable()
export class PlanControl {
  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly observations: Observations,
    private readonly planLog: PlanLog,
    private readonly views: PlanViews,
  ) {}

  async cancel(actor: Actor, id: string): Promise<PlanView> {
    const { steps } = await this.allowed(actor, id, 'cancel');
    await this.store.change(id, async (transaction, plan) => {
      if (plan.status === 'cancelled') return;
      requireOpen('cancel', plan, steps);
      const outcome = reason('plan_cancelled_by', actorParams(actor));
      // Only its executor knows which writes are in flight, so a running plan is told to stop.
      if (plan.status === 'applying') await updatePlan(transaction, id, { outcome: plan.outcome ?? outcome });
      else await conclude(transaction, id, 'cancelled', outcome);
      await this.planLog.record(transaction, actor, id, 'cancelled');
    });
    const deadline = Date.now() + stopWithinMs;
    while (Date.now() < deadline && (await readPlan(this.database.prisma, id))?.status === 'applying')
      await sleep(50);
    return this.views.get(actor, id);
  }

  async extend(actor: Actor, id: string, until: string): Promise<PlanView> {
    const { parts, steps } = await this.allowed(actor, id, 'extend');
    const states = await this.observations.statesOf(parts);
    const expiresAt = futureInstant(until);
    await this.store.change(id, async (transaction, plan) => {
      requireOpen('extend', plan, steps);
      if (plan.expiresAt && expiresAt > plan.expiresAt && !mayProlong(actor, { plan, parts, steps }, states))
        throw new DomainError('forbidden', 'expiry_needs_approver');
      await updatePlan(transaction, id, expiringAt(plan, expiresAt));
      await this.planLog.record(transaction, actor, id, 'extended', { from: plan.expiresAt, to: expiresAt });
    });
    return this.views.get(actor, id);
  }

  private async allowed(actor: Actor, id: string, action: Action): Promise<WholePlan> {
    const whole = await this.store.find(actor, id);
    requireAllowed(actor, action, whole, await this.observations.statesOf(whole.parts));
    return whole;
  }
}
