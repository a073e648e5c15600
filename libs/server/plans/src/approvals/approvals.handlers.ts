import { Injectable } from '@nestjs/common';
import {
  approvePlan,
  breakGlass,
  createApprovalRule,
  deleteApprovalRule,
  listApprovalRules,
  rejectPlan,
  updateApprovalRule,
} from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { ApprovalRules } from './approval-rules';
import { PlanActions } from '../life/plan-actions';

@Injectable()
export class ApprovalsHandlers {
  constructor(
    private readonly actions: PlanActions,
    private readonly rules: ApprovalRules,
  ) {}

  @Handles(approvePlan)
  approve({ actor, params, body }: Call<typeof approvePlan>): Promise<Reply<typeof approvePlan>> {
    return this.actions.decide(actor, params.id, 'approve', body);
  }

  @Handles(rejectPlan)
  reject({ actor, params, body }: Call<typeof rejectPlan>): Promise<Reply<typeof rejectPlan>> {
    return this.actions.decide(actor, params.id, 'reject', body);
  }

  @Handles(breakGlass)
  breakGlass({ actor, params, body }: Call<typeof breakGlass>): Promise<Reply<typeof breakGlass>> {
    return this.actions.decide(actor, params.id, 'break-glass', { ...body, comment: body.reason });
  }

  @Handles(listApprovalRules)
  listRules({ params }: Call<typeof listApprovalRules>): Promise<Reply<typeof listApprovalRules>> {
    return this.rules.list(params);
  }

  @Handles(createApprovalRule)
  createRule({ actor, body }: Call<typeof createApprovalRule>): Promise<Reply<typeof createApprovalRule>> {
    return this.rules.create(actor, body);
  }

  @Handles(updateApprovalRule)
  updateRule({
    actor,
    params,
    body,
  }: Call<typeof updateApprovalRule>): Promise<Reply<typeof updateApprovalRule>> {
    return this.rules.update(actor, params, body);
  }

  @Handles(deleteApprovalRule)
  deleteRule({ actor, params }: Call<typeof deleteApprovalRule>): Promise<Reply<typeof deleteApprovalRule>> {
    return this.rules.delete(actor, params.id);
  }
}
