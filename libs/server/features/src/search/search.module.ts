import { Module } from '@nestjs/common';
import { FleetModule } from '@taintdeck/fleet';
import { FleetSearch } from './fleet-search';

@Module({ imports: [FleetModule], providers: [FleetSearch] })
export class SearchModule {}
