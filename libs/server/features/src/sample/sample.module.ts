import { Module } from '@nestjs/common';
import { FleetModule } from '@taintdeck/fleet';
import { PlansModule } from '@taintdeck/plans';
import { PlatformModule } from '@taintdeck/platform';
import { SampleFleet } from './sample-fleet';

@Module({ imports: [FleetModule, PlansModule, PlatformModule], providers: [SampleFleet] })
export class SampleModule {}
