import { Module } from '@nestjs/common';
import { FindingsModule } from '../findings/findings.module';
import { PlansModule } from '../plans/plans.module';
import { Dedications } from './dedications';
import { RuleBook } from './rule-book';
import { RuleEdits } from './rule-edits';
import { RuleViews } from './rule-views';
import { RulesHandlers } from './rules.handlers';

@Module({
  imports: [FindingsModule, PlansModule],
  controllers: [RulesHandlers],
  providers: [RulesHandlers, Dedications, RuleBook, RuleEdits, RuleViews],
})
export class RulesModule {}
