import { Module } from '@nestjs/common';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { Metrics } from './metrics';
import { MetricsController } from './metrics.controller';

@Module({ imports: [FleetModule, PlatformModule], controllers: [MetricsController], providers: [Metrics] })
export class MetricsModule {}
