import { Injectable } from '@nestjs/common';
import { exportChainHeads, verifyHistory } from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { Chains } from './chains';

@Injectable()
export class EvidenceHandlers {
  constructor(private readonly chains: Chains) {}

  @Handles(exportChainHeads)
  heads({ actor, params }: Call<typeof exportChainHeads>): Promise<Reply<typeof exportChainHeads>> {
    return this.chains.heads(actor, params);
  }

  @Handles(verifyHistory)
  verify({ actor, params, body, signal }: Call<typeof verifyHistory>): Promise<Reply<typeof verifyHistory>> {
    return this.chains.verify(actor, params, body.heads, signal);
  }
}
