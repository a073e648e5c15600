import { Module } from '@nestjs/common';
import { AccessModule } from '@taintdeck/access';
import { PlatformModule } from '@taintdeck/platform';
import { Attributor } from './attribution/attributor';
import { Retention } from './integrity/retention';

@Module({
  imports: [AccessModule, PlatformModule],
  providers: [Attributor, Retention],
  exports: [Attributor],
})
export class HistoryModule {}
