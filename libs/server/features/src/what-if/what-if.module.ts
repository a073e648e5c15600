import { Module } from '@nestjs/common';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { Simulations } from './simulations';
import { WhatIfViews } from './what-if-views';

@Module({ imports: [FleetModule, PlatformModule], providers: [Simulations, WhatIfViews] })
export class WhatIfModule {}
