import { Injectable } from '@nestjs/common';
import { personOf, type Approval } from '@taintdeck/planning';
import { actorParams } from '@taintdeck/contract';
import { DomainError, log, type Actor } from '@taintdeck/platform';
import { reason } from '@taintdeck/scheduling';
import { conclude } from './settle';
import { Observations } from '../observing/observations';
import { requireAllowed, requireOpen } from '../rights/plan-actions';
import { PlanLog } from '../store/plan-log';
import { updatePlan } from '../store/plan-rows';
import { PlanStore } from '../store/plan-store';
import { PlanViews, type PlanView } from '../reading/plan-views';

const decisions = { approve: 'approved', reject: 'rejected', 'break-glass': 'break-glass' } as const;

@Injectable()
export class Approvals {
  constructor(
    private readonly store: PlanStore,
    private readonly observations: Observations,
    private readonly planLog: PlanLog,
    private readonly views: PlanViews,
  ) {}

  async decide(
    actor: Actor,
    id: string,
    action: keyof typeof decisions,
    { comment = null, updatedAt }: { readonly comment?: string | null; readonly updatedAt?: string },
  ): Promise<PlanView> {
    const whole = await this.store.find(actor, id);
    requireAllowed(actor, action, whole, await this.observations.statesOf(whole.parts));
    const decision = decisions[action];
    await this.store.change(id, async (transaction, plan) => {
      if (plan.approval?.decision === decision) return;
      // A plan that no rule holds back can be approved all the same, as a colleague's review.
      if (action !== 'approve' || plan.status !== 'planned') requireOpen(action, plan, whole.steps);
      const unseen = updatedAt !== undefined && Date.parse(updatedAt) !== plan.updatedAt.getTime();
      if (unseen || plan.updatedAt > whole.plan.updatedAt)
        throw new DomainError('conflict', 'plan_changed_meanwhile');
      const approval: Approval = { decision, by: personOf(actor), at: new Date().toISOString(), comment };
      await updatePlan(transaction, id, { approval, status: 'planned' });
      if (action === 'reject')
        await conclude(transaction, id, 'cancelled', reason('plan_rejected', actorParams(actor)));
      await this.planLog.record(transaction, actor, id, decision, { comment, author: plan.author.name });
    });
    if (action === 'break-glass')
      log.warn({ planId: id, actor: actor.name, reason: comment }, 'An admin broke glass');
    return this.views.get(actor, id);
  }
}
