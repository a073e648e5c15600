import { Module } from '@nestjs/common';
import { FleetModule } from '@taintdeck/fleet';
import { NodeInventory } from './node-inventory';

@Module({ imports: [FleetModule], providers: [NodeInventory] })
export class NodesModule {}
