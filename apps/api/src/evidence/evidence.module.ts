import { Module } from '@nestjs/common';
import { Chains } from './chains';
import { EvidenceHandlers } from './evidence.handlers';
import { Retention } from './retention';

@Module({ controllers: [EvidenceHandlers], providers: [EvidenceHandlers, Chains, Retention] })
export class EvidenceModule {}
