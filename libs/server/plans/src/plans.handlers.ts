import { Injectable } from '@nestjs/common';
import {
  applyPlan,
  approvePlan,
  breakGlass,
  cancelPlan,
  createPlan,
  extendPlan,
  getPlan,
  ListWindow,
  previewPlan,
  refreshPlan,
  rejectPlan,
  retryPlan,
  revertPlan,
  undoChange,
} from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { Applier } from './life/applier';
import { PlanActions } from './life/plan-actions';
import { Planner } from './planner';
import { PlanViews } from './reading/plan-views';

@Injectable()
export class PlansHandlers {
  constructor(
    private readonly planner: Planner,
    private readonly applier: Applier,
    private readonly actions: PlanActions,
    private readonly views: PlanViews,
  ) {}

  @Handles(createPlan)
  create({ actor, body }: Call<typeof createPlan>): Promise<Reply<typeof createPlan>> {
    return this.planner.create(actor, body);
  }

  @Handles(previewPlan)
  preview({ actor, body }: Call<typeof previewPlan>): Promise<Reply<typeof previewPlan>> {
    return this.planner.preview(actor, body);
  }

  @Handles(getPlan)
  get({ actor, params }: Call<typeof getPlan>): Promise<Reply<typeof getPlan>> {
    return this.views.get(actor, params.id, new ListWindow(params));
  }

  @Handles(applyPlan)
  apply({ actor, params }: Call<typeof applyPlan>): Promise<Reply<typeof applyPlan>> {
    return this.applier.start(actor, params.id, 'apply');
  }

  @Handles(retryPlan)
  retry({ actor, params }: Call<typeof retryPlan>): Promise<Reply<typeof retryPlan>> {
    return this.applier.start(actor, params.id, 'retry');
  }

  @Handles(cancelPlan)
  cancel({ actor, params }: Call<typeof cancelPlan>): Promise<Reply<typeof cancelPlan>> {
    return this.actions.cancel(actor, params.id);
  }

  @Handles(extendPlan)
  extend({ actor, params, body }: Call<typeof extendPlan>): Promise<Reply<typeof extendPlan>> {
    return this.actions.extend(actor, params.id, body);
  }

  @Handles(revertPlan)
  revert({ actor, params, body }: Call<typeof revertPlan>): Promise<Reply<typeof revertPlan>> {
    return this.planner.revert(actor, params.id, body.reason);
  }

  @Handles(refreshPlan)
  refresh({ actor, params, body }: Call<typeof refreshPlan>): Promise<Reply<typeof refreshPlan>> {
    return this.planner.refresh(actor, params.id, body);
  }

  @Handles(undoChange)
  undo({ actor, params, body }: Call<typeof undoChange>): Promise<Reply<typeof undoChange>> {
    return this.planner.undo(actor, params.id, body.reason);
  }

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
}
