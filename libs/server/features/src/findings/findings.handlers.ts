import { Injectable } from '@nestjs/common';
import { countFindings, listFindings, muteFinding, unmuteFinding } from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { FindingLists } from './finding-lists';
import { Mutes } from './mutes';

@Injectable()
export class FindingsHandlers {
  constructor(
    private readonly lists: FindingLists,
    private readonly mutes: Mutes,
  ) {}

  @Handles(listFindings)
  list({ actor, params }: Call<typeof listFindings>): Promise<Reply<typeof listFindings>> {
    return this.lists.list(actor, params);
  }

  @Handles(countFindings)
  count({ actor, params }: Call<typeof countFindings>): Promise<Reply<typeof countFindings>> {
    return this.lists.count(actor, params);
  }

  @Handles(muteFinding)
  mute({ actor, params, body }: Call<typeof muteFinding>): Promise<Reply<typeof muteFinding>> {
    return this.mutes.set(actor, params, body);
  }

  @Handles(unmuteFinding)
  unmute({ actor, params }: Call<typeof unmuteFinding>): Promise<Reply<typeof unmuteFinding>> {
    return this.mutes.set(actor, params, null);
  }
}
