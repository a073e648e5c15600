import { Injectable } from '@nestjs/common';
import { acceptInvite, changePassword, inspectInvite, type Session } from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { Account } from '../people/account';
import { Invitations } from '../people/invitations';
import { sessionHashOf, Sessions } from '../sessions/sessions';

@Injectable()
export class AccountHandlers {
  constructor(
    private readonly account: Account,
    private readonly invitations: Invitations,
    private readonly sessions: Sessions,
  ) {}

  @Handles(inspectInvite)
  inspectInvite({ body }: Call<typeof inspectInvite>): Promise<Reply<typeof inspectInvite>> {
    return this.invitations.invitee(body.token).then(({ name }) => ({ name }));
  }

  @Handles(acceptInvite)
  async acceptInvite({ actor, exchange, body }: Call<typeof acceptInvite>): Promise<Session> {
    return this.sessions.start(exchange, await this.invitations.accept(actor, body.token, body.password));
  }

  @Handles(changePassword)
  changePassword({
    actor,
    exchange,
    body,
  }: Call<typeof changePassword>): Promise<Reply<typeof changePassword>> {
    return this.account.changePassword(actor, sessionHashOf(exchange), body);
  }
}
