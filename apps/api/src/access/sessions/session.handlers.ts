import { createFirstAdmin, getSession, signIn, signOut, type Session } from '@taintdeck/contract';
import type { Call, Reply } from '../../transport/call';
import { Handlers, Handles } from '../../transport/handles';
import { Setup } from '../people/setup';
import { Sessions } from './sessions';

@Handlers()
export class SessionHandlers {
  constructor(
    private readonly sessions: Sessions,
    private readonly setup: Setup,
  ) {}

  @Handles(getSession)
  get({ actor }: Call<typeof getSession>): Promise<Session> {
    return this.sessions.describe(actor);
  }

  @Handles(signIn)
  signIn({ exchange, body }: Call<typeof signIn>): Promise<Session> {
    return this.sessions.signIn(exchange, body);
  }

  @Handles(signOut)
  signOut({ exchange }: Call<typeof signOut>): Promise<Reply<typeof signOut>> {
    return this.sessions.signOut(exchange);
  }

  @Handles(createFirstAdmin)
  async createFirstAdmin({ actor, exchange, body }: Call<typeof createFirstAdmin>): Promise<Session> {
    return this.sessions.start(exchange, await this.setup.createFirstAdmin(actor, body));
  }
}
