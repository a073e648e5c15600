import { exportChainHeads, verifyHistory } from '@taintdeck/contract';
import type { Call, Reply } from '../transport/call';
import { Handlers, Handles } from '../transport/handles';
import { Chains } from './chains';

@Handlers()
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
