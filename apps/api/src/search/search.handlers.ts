import { searchFleet } from '@taintdeck/contract';
import type { Call, Reply } from '../transport/call';
import { Handlers, Handles } from '../transport/handles';
import { FleetSearch } from './fleet-search';

@Handlers()
export class SearchHandlers {
  constructor(private readonly search: FleetSearch) {}

  @Handles(searchFleet)
  find({ actor, params }: Call<typeof searchFleet>): Promise<Reply<typeof searchFleet>> {
    return this.search.find(actor, params);
  }
}
