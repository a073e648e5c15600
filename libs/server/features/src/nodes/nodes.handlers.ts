import { Injectable } from '@nestjs/common';
import { listNodes, listPools } from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { NodeInventory } from './node-inventory';

@Injectable()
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
