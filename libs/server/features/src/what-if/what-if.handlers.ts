import { Injectable } from '@nestjs/common';
import { getWhatIf, listLosses } from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { WhatIfViews } from './what-if-views';

@Injectable()
export class WhatIfHandlers {
  constructor(private readonly views: WhatIfViews) {}

  @Handles(getWhatIf)
  impact({ actor, params, signal }: Call<typeof getWhatIf>): Promise<Reply<typeof getWhatIf>> {
    return this.views.impact(actor, params, signal);
  }

  @Handles(listLosses)
  losses({ actor, params, signal }: Call<typeof listLosses>): Promise<Reply<typeof listLosses>> {
    return this.views.losses(actor, params, signal);
  }
}
