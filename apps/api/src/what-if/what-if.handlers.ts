import { getWhatIf, listLosses } from '@taintdeck/contract';
import type { Call, Reply } from '../transport/call';
import { Handlers, Handles } from '../transport/handles';
import { WhatIfViews } from './what-if-views';

@Handlers()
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
