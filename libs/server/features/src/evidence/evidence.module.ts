import { Module } from '@nestjs/common';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { Chains } from './chains';
import { EvidenceHandlers } from './evidence.handlers';

@Module({ imports: [FleetModule, PlatformModule], providers: [Chains, EvidenceHandlers] })
export class EvidenceModule {}
