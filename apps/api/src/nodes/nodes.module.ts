import { Module } from '@nestjs/common';
import { NodeInventory } from './node-inventory';
import { NodesHandlers } from './nodes.handlers';

@Module({ controllers: [NodesHandlers], providers: [NodesHandlers, NodeInventory] })
export class NodesModule {}
