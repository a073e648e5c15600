import { listNodes, listPools } from '@taintdeck/contract';
import type { Call, Reply } from '../transport/call';
import { Handlers, Handles } from '../transport/handles';
import { NodeInventory } from './node-inventory';

@Handlers()
export class NodesHandlers {
  constructor(private readonly inventory: NodeInventory) {}

  @Handles(listNodes)
  nodes({ actor, params }: Call<typeof listNodes>): Promise<Reply<typeof listNodes>> {
    return this.inventory.nodes(actor, params);
  }

  @Handles(listPools)
  pools({ actor, params }: Call<typeof listPools>): Promise<Reply<typeof listPools>> {
    return this.inventory.pools(actor, params);
  }
}
