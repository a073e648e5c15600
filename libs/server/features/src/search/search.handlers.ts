import { Injectable } from '@nestjs/common';
import { searchFleet } from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { FleetSearch } from './fleet-search';

@Injectable()
export class SearchHandlers {
  constructor(private readonly search: FleetSearch) {}

  @Handles(searchFleet)
  find({ actor, params }: Call<typeof searchFleet>): Promise<Reply<typeof searchFleet>> {
    return this.search.find(actor, params);
  }
}
