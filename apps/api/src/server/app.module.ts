import { Module } from '@nestjs/common';
import { FeaturesModule } from '@taintdeck/features';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { TransportModule } from '../transport/transport.module';
import { HealthController } from './health.controller';

@Module({
  imports: [FleetModule, PlatformModule, TransportModule, FeaturesModule],
  controllers: [HealthController],
})
export class AppModule {}
