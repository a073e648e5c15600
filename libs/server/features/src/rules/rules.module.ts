import { Module } from '@nestjs/common';
import { AccessModule } from '@taintdeck/access';
import { FleetModule } from '@taintdeck/fleet';
import { PlansModule } from '@taintdeck/plans';
import { PlatformModule } from '@taintdeck/platform';
import { FindingsModule } from '../findings/findings.module';
import { Dedications } from './dedications';
import { RuleBook } from './rule-book';
import { RuleEdits } from './rule-edits';
import { RuleViews } from './rule-views';

@Module({
  imports: [AccessModule, FindingsModule, FleetModule, PlansModule, PlatformModule],
  providers: [Dedications, RuleBook, RuleEdits, RuleViews],
})
export class RulesModule {}
