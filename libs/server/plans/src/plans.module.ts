import { Module } from '@nestjs/common';
import { AccessModule } from '@taintdeck/access';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { AftermathRecorder } from './aftermath/aftermath-recorder';
import { Applier } from './applier';
import { ApprovalRules } from './approvals/approval-rules';
import { Approvals } from './approvals/approvals';
import { ApprovalsHandlers } from './approvals/approvals.handlers';
import { RequestDrafter } from './drafting/request-drafter';
import { ReversalDrafter } from './drafting/reversal-drafter';
import { Executor } from './execution/executor';
import { Expiries } from './execution/expiries';
import { Observations } from './observations';
import { PlanControl } from './plan-control';
import { PlanLog } from './plan-log';
import { PlanStore } from './plan-store';
import { Planner } from './planner';
import { PlansHandlers } from './plans.handlers';
import { Previewer } from './preview/previewer';
import { PlanLists } from './reading/plan-lists';
import { PlanViews } from './reading/plan-views';

@Module({
  imports: [AccessModule, FleetModule, PlatformModule],
  providers: [
    AftermathRecorder,
    Applier,
    ApprovalRules,
    Approvals,
    ApprovalsHandlers,
    Executor,
    Expiries,
    Observations,
    PlanControl,
    PlanLists,
    PlanLog,
    PlanStore,
    PlanViews,
    Planner,
    PlansHandlers,
    Previewer,
    RequestDrafter,
    ReversalDrafter,
  ],
  exports: [Observations, Planner],
})
export class PlansModule {}
