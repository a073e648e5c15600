import { Module, type DynamicModule } from '@nestjs/common';
import { Database } from '@taintdeck/store';
import { AccessModule } from '../access/access.module';
import { AuditModule } from '../audit/audit.module';
import { ClustersModule } from '../clusters/clusters.module';
import { FindingsModule } from '../findings/findings.module';
import { EvidenceModule } from '../evidence/evidence.module';
import { HistoryModule } from '../history/history.module';
import { LiveModule } from '../live/live.module';
import { MetricsModule } from '../metrics/metrics.module';
import { NodesModule } from '../nodes/nodes.module';
import { NotificationsModule } from '../notifications/notifications.module';
import { PlansModule } from '../plans/plans.module';
import { PlacementModule } from '../placement/placement.module';
import { RulesModule } from '../rules/rules.module';
import { SearchModule } from '../search/search.module';
import { TransportModule } from '../transport/transport.module';
import { WhatIfModule } from '../what-if/what-if.module';
import { Config } from './config';
import { HealthController } from './health.controller';
import { SecretBox } from './secret-box';

@Module({
  imports: [
    // Nest stops modules in the reverse of this order.
    TransportModule,
    AccessModule,
    LiveModule,
    ClustersModule,
    MetricsModule,
    NodesModule,
    PlacementModule,
    SearchModule,
    HistoryModule,
    AuditModule,
    EvidenceModule,
    PlansModule,
    FindingsModule,
    NotificationsModule,
    RulesModule,
    WhatIfModule,
  ],
  controllers: [HealthController],
})
export class AppModule {
  static using(config: Config, database: Database, secrets: SecretBox): DynamicModule {
    return {
      module: AppModule,
      global: true,
      providers: [
        { provide: Config, useValue: config },
        { provide: Database, useValue: database },
        { provide: SecretBox, useValue: secrets },
      ],
      exports: [Config, Database, SecretBox],
    };
  }
}
