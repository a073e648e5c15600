import { Module } from '@nestjs/common';
import { FleetModule } from '@taintdeck/fleet';
import { NodeInventory } from './node-inventory';
import { NodesHandlers } from './nodes.handlers';

@Module({ imports: [FleetModule], providers: [NodeInventory, NodesHandlers] })
export class NodesModule {}
