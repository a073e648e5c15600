import { Module } from '@nestjs/common';
import { FleetModule } from '@taintdeck/fleet';
import { PlansModule } from '@taintdeck/plans';
import { Simulations } from './simulations';
import { WhatIfViews } from './what-if-views';

@Module({ imports: [FleetModule, PlansModule], providers: [Simulations, WhatIfViews] })
export class WhatIfModule {}
