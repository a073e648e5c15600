import { Module } from '@nestjs/common';
import { AccessModule } from '@taintdeck/access';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { AftermathRecorder } from './aftermath/aftermath-recorder';
import { Applier } from './life/applier';
import { ApprovalRules } from './approvals/approval-rules';
import { Approvals } from './life/approvals';
import { ApprovalsHandlers } from './approvals/approvals.handlers';
import { RequestDrafter } from './drafting/request-drafter';
import { ReversalDrafter } from './drafting/reversal-drafter';
import { Executor } from './runner/executor';
import { Expiries } from './runner/expiries';
import { Observations } from './observing/observations';
import { PlanControl } from './life/plan-control';
import { PlanLog } from './store/plan-log';
import { PlanStore } from './store/plan-store';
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
  exports: [Planner],
})
export class PlansModule {}
