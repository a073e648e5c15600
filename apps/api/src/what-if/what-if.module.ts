import { Module } from '@nestjs/common';
import { PlansModule } from '../plans/plans.module';
import { Simulations } from './simulations';
import { WhatIfViews } from './what-if-views';
import { WhatIfHandlers } from './what-if.handlers';

@Module({
  imports: [PlansModule],
  controllers: [WhatIfHandlers],
  providers: [WhatIfHandlers, WhatIfViews, Simulations],
})
export class WhatIfModule {}
