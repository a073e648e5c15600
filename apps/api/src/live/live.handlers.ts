import { watchEvents } from '@taintdeck/contract';
import type { Call, Reply } from '../transport/call';
import { Handlers, Handles } from '../transport/handles';
import { LiveEvents } from './live-events';

@Handlers()
export class LiveHandlers {
  constructor(private readonly events: LiveEvents) {}

  @Handles(watchEvents)
  watch({ actor, signal }: Call<typeof watchEvents>): Reply<typeof watchEvents> {
    return this.events.stream(actor, signal);
  }
}
