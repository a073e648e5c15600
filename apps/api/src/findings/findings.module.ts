import { Module } from '@nestjs/common';
import { FindingLists } from './finding-lists';
import { FindingsHandlers } from './findings.handlers';
import { Judges } from './judges';
import { Mutes } from './mutes';

@Module({
  controllers: [FindingsHandlers],
  providers: [FindingsHandlers, FindingLists, Judges, Mutes],
  exports: [Judges],
})
export class FindingsModule {}
