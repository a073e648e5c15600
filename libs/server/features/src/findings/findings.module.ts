import { Module } from '@nestjs/common';
import { AccessModule } from '@taintdeck/access';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { FindingLists } from './finding-lists';
import { Judges } from './judges';
import { Mutes } from './mutes';

@Module({
  imports: [AccessModule, FleetModule, PlatformModule],
  providers: [FindingLists, Judges, Mutes],
  exports: [Judges],
})
export class FindingsModule {}
