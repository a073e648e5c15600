import { Module } from '@nestjs/common';
import { AccessCheckModule } from './access-check/access-check.module';
import { AdmissionPolicyModule } from './admission-policy/admission-policy.module';
import { AuditModule } from './audit/audit.module';
import { CheckModule } from './check/check.module';
import { DedicationsModule } from './dedications/dedications.module';
import { EnforcementModule } from './enforcement/enforcement.module';
import { EvidenceModule } from './evidence/evidence.module';
import { FindingsModule } from './findings/findings.module';
import { HistoryViewsModule } from './history/history-views.module';
import { LiveModule } from './live/live.module';
import { MetricsModule } from './metrics/metrics.module';
import { NodesModule } from './nodes/nodes.module';
import { NotificationsModule } from './notifications/notifications.module';
import { PlacementModule } from './placement/placement.module';
import { ReportsModule } from './reports/reports.module';
import { RulesModule } from './rules/rules.module';
import { SampleModule } from './sample/sample.module';
import { SearchModule } from './search/search.module';
import { SettingsFileModule } from './settings-file/settings-file.module';
import { WhatIfModule } from './what-if/what-if.module';

@Module({
  imports: [
    AccessCheckModule,
    AdmissionPolicyModule,
    AuditModule,
    CheckModule,
    DedicationsModule,
    EnforcementModule,
    EvidenceModule,
    FindingsModule,
    HistoryViewsModule,
    LiveModule,
    MetricsModule,
    NodesModule,
    NotificationsModule,
    PlacementModule,
    ReportsModule,
    RulesModule,
    SampleModule,
    SearchModule,
    SettingsFileModule,
    WhatIfModule,
  ],
})
export class FeaturesModule {}
