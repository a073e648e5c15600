import { Injectable } from '@nestjs/common';
import { createFirstAdmin, getSession, type Session } from '@taintdeck/contract';
import { Handles, type Call } from '@taintdeck/platform';
import { Setup } from '../people/setup';
import { Sessions } from './sessions';

@Injectable()
export class SessionHandlers {
  constructor(
    private readonly sessions: Sessions,
    private readonly setup: Setup,
  ) {}

  @Handles(getSession)
  get({ actor }: Call<typeof getSession>): Promise<Session> {
    return this.sessions.describe(actor);
  }

  @Handles(createFirstAdmin)
  async createFirstAdmin({ actor, exchange, body }: Call<typeof createFirstAdmin>): Promise<Session> {
    return this.sessions.start(exchange, await this.setup.createFirstAdmin(actor, body));
  }
}
