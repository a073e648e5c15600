import { Injectable } from '@nestjs/common';
import { watchEvents } from '@taintdeck/contract';
import { Handles, LiveEvents, type Call, type Reply } from '@taintdeck/platform';
import { liveStream } from './live-stream';

@Injectable()
export class LiveHandlers {
  constructor(private readonly events: LiveEvents) {}

  @Handles(watchEvents)
  watch({ actor, signal }: Call<typeof watchEvents>): Reply<typeof watchEvents> {
    return liveStream(this.events, actor, signal);
  }
}
