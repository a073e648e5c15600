import { Module } from '@nestjs/common';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { Chains } from './chains';

@Module({ imports: [FleetModule, PlatformModule], providers: [Chains] })
export class EvidenceModule {}
