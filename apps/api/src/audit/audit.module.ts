import { Module } from '@nestjs/common';
import { Attributor } from './attributor';
import { AuditReceiver } from './audit-receiver';
import { AuditWebhooks } from './audit-webhooks';
import { AuditHandlers } from './audit.handlers';

@Module({
  controllers: [AuditHandlers],
  providers: [AuditHandlers, AuditWebhooks, AuditReceiver, Attributor],
})
export class AuditModule {}
