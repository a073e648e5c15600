import { Module } from '@nestjs/common';
import { FleetModule } from '@taintdeck/fleet';
import { FleetSearch } from './fleet-search';
import { SearchHandlers } from './search.handlers';

@Module({ imports: [FleetModule], providers: [FleetSearch, SearchHandlers] })
export class SearchModule {}
