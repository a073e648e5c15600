import { Module } from '@nestjs/common';
import { FleetModule } from '@taintdeck/fleet';
import { PlansModule } from '@taintdeck/plans';
import { Simulations } from './simulations';
import { WhatIfViews } from './what-if-views';
import { WhatIfHandlers } from './what-if.handlers';

@Module({ imports: [FleetModule, PlansModule], providers: [Simulations, WhatIfHandlers, WhatIfViews] })
export class WhatIfModule {}
