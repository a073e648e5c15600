import { Module } from '@nestjs/common';
import { AccessModule } from '@taintdeck/access';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { AftermathRecorder } from './aftermath/aftermath-recorder';
import { Applier } from './life/applier';
import { ApprovalChecks } from './life/approval-checks';
import { Rechecks } from './approvals/rechecks';
import { CredentialCheck } from './preview/credential-check';
import { Deadlines } from './runner/deadlines';
import { ApprovalRules } from './approvals/approval-rules';
import { RequestDrafter } from './drafting/request-drafter';
import { ReversalDrafter } from './drafting/reversal-drafter';
import { RulePlanner } from './enforcing/rule-planner';
import { Runner } from './runner/runner';
import { Expiries } from './runner/expiries';
import { Observations } from './observing/observations';
import { PlanActions } from './life/plan-actions';
import { PlanLife } from './life/plan-life';
import { Recovery } from './life/recovery';
import { PlanStore } from './store/plan-store';
import { Planner } from './planner';
import { Previewer } from './preview/previewer';
import { Starts } from './runner/starts';
import { MaintenanceList } from './reading/maintenance-list';
import { PlanLists } from './reading/plan-lists';
import { PlanViews } from './reading/plan-views';

@Module({
  imports: [AccessModule, FleetModule, PlatformModule],
  providers: [
    AftermathRecorder,
    Applier,
    ApprovalChecks,
    ApprovalRules,
    CredentialCheck,
    Deadlines,
    Expiries,
    MaintenanceList,
    Observations,
    PlanActions,
    PlanLists,
    PlanLife,
    PlanStore,
    PlanViews,
    Planner,
    Previewer,
    Rechecks,
    Recovery,
    RequestDrafter,
    ReversalDrafter,
    RulePlanner,
    Runner,
    Starts,
  ],
  exports: [ApprovalRules, Planner, Previewer, RulePlanner],
})
export class PlansModule {}
