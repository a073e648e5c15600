import { Injectable } from '@nestjs/common';
import {
  compareStates,
  exportChanges,
  getChange,
  getTimeline,
  listChanges,
  listHistoryEntries,
} from '@taintdeck/contract';
import { Handles, type Call, type Download, type Reply } from '@taintdeck/platform';
import { ChangeExport } from './change-export';
import { ChangeHistory } from './change-history';
import { Comparisons } from './comparison/comparisons';
import { Timelines } from './timeline/timelines';

@Injectable()
export class HistoryHandlers {
  constructor(
    private readonly history: ChangeHistory,
    private readonly changeExport: ChangeExport,
    private readonly timelines: Timelines,
    private readonly comparisons: Comparisons,
  ) {}

  @Handles(listChanges)
  list({ actor, params }: Call<typeof listChanges>): Promise<Reply<typeof listChanges>> {
    return this.history.list(actor, params);
  }

  // Before `one`, whose route would take `export` for an id.
  @Handles(exportChanges)
  export({ actor, params }: Call<typeof exportChanges>): Promise<Download> {
    return this.changeExport.export(actor, params);
  }

  @Handles(getChange)
  one({ actor, params }: Call<typeof getChange>): Promise<Reply<typeof getChange>> {
    return this.history.one(actor, params.id);
  }

  @Handles(listHistoryEntries)
  entries({ actor, params }: Call<typeof listHistoryEntries>): Promise<Reply<typeof listHistoryEntries>> {
    return this.history.entries(actor, params);
  }

  @Handles(getTimeline)
  timeline({ actor, params }: Call<typeof getTimeline>): Promise<Reply<typeof getTimeline>> {
    return this.timelines.draw(actor, params);
  }

  @Handles(compareStates)
  compare({ actor, params }: Call<typeof compareStates>): Promise<Reply<typeof compareStates>> {
    return this.comparisons.compare(actor, params);
  }
}
