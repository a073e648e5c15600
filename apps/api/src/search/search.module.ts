import { Module } from '@nestjs/common';
import { FleetSearch } from './fleet-search';
import { SearchHandlers } from './search.handlers';

@Module({ controllers: [SearchHandlers], providers: [SearchHandlers, FleetSearch] })
export class SearchModule {}
