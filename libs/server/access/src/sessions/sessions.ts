import { Injectable } from '@nestjs/common';
import {
  acceptInvite,
  apiPrefix,
  changePassword,
  createFirstAdmin,
  getSession,
  signIn,
  signOut,
  type Session,
} from '@taintdeck/contract';
import {
  callerOf,
  Clock,
  Config,
  DomainError,
  Handles,
  Loops,
  type Call,
  type Exchange,
} from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import type { Response } from 'express';
import { AccessLog } from '../log/access-log';
import { RefusalLog } from '../log/refusal-log';
import { AccessChanges } from '../people/access-changes';
import { PasswordThrottle } from '../people/password-throttle';
import { Setup } from '../people/setup';
import { actorOfUser, localNameOf, type UserRow } from '../people/user-rights';
import { hashOf, randomSecret } from '../secrets/random-secret';
import { IdentityProvider, singleSignOnPath } from '../sso/identity-provider';
import { cookieOf, cookieOptions, sessionCookie } from './cookies';
import { Account } from '../people/account';
import { Invitations } from '../people/invitations';

const hourMs = 3_600_000;
/** Without a refresh token, a provider is heard only at sign-in, so those sessions are the shorter ones. */
const lifetimesMs = { password: 7 * 24 * hourMs, 'single-sign-on': 12 * hourMs };

@Injectable()
export class Sessions {
  constructor(
    private readonly database: Database,
    private readonly config: Config,
    private readonly setup: Setup,
    private readonly provider: IdentityProvider,
    private readonly throttle: PasswordThrottle,
    private readonly changes: AccessChanges,
    private readonly accessLog: AccessLog,
    private readonly refusals: RefusalLog,
    private readonly clock: Clock,
    private readonly invitations: Invitations,
    private readonly account: Account,
    loops: Loops,
  ) {
    loops.add(
      'Removing expired sessions',
      600_000,
      () => database.prisma.$executeRaw`DELETE FROM user_sessions WHERE expires_at < now()`,
    );
  }

  @Handles(getSession)
  async describe({
    actor: { type, id, name, grants },
  }: Pick<Call<typeof getSession>, 'actor'>): Promise<Session> {
    return {
      actor: type === 'anonymous' ? null : { type, id, name, grants },
      setupRequired: type !== 'user' && (await this.setup.isOpen()),
      singleSignOn: this.provider.isSetUp ? `${apiPrefix}${singleSignOnPath}` : null,
      readOnly: this.config.flags.readOnly,
    };
  }

  @Handles(signIn)
  async signIn({ exchange, body: { name, password } }: Call<typeof signIn>): Promise<Session> {
    const { actor } = callerOf(exchange);
    const user = await this.database.prisma.user.findUnique({ where: { localName: localNameOf(name) } });
    const isRight = await this.throttle.verify(actor, name, password, user);
    if (user && isRight && !user.disabled) return this.start(exchange, user);
    // An unknown name is not kept, because it is often a password typed in the wrong field.
    const cause = !user ? 'unknown-name' : isRight ? 'disabled' : 'wrong-password';
    await this.refusals.record(actor, { action: 'sign-in.failed', target: user?.name, details: { cause } });
    throw new DomainError('unauthenticated', 'wrong_name_or_password');
  }

  @Handles(createFirstAdmin)
  async createFirstAdmin({ actor, exchange, body }: Call<typeof createFirstAdmin>): Promise<Session> {
    return this.start(exchange, await this.setup.createFirstAdmin(actor, body));
  }

  @Handles(acceptInvite)
  async acceptInvite({ actor, exchange, body }: Call<typeof acceptInvite>): Promise<Session> {
    return this.start(exchange, await this.invitations.accept(actor, body.token, body.password));
  }

  @Handles(changePassword)
  changePassword({ actor, exchange, body }: Call<typeof changePassword>): Promise<{ done: boolean }> {
    return this.account.changePassword(actor, sessionHashOf(exchange), body);
  }

  async start(exchange: Exchange, { id, passwordHash }: UserRow): Promise<Session> {
    const response = responseOf(exchange);
    const secret = randomSecret();
    const method = passwordHash === null ? 'single-sign-on' : 'password';
    const now = this.clock.now();
    const expiresAt = new Date(now.getTime() + lifetimesMs[method]);
    const actor = await this.changes.inTurn(async (client) => {
      // The password may have been changed, or the user disabled, while the slow hash ran.
      const [user] = await client.user.updateManyAndReturn({
        where: { id, passwordHash, disabled: false },
        data: { lastSignInAt: now },
      });
      if (!user) throw new DomainError('unauthenticated', 'wrong_name_or_password');
      await client.userSession.deleteMany({ where: { secretHash: sessionHashOf(exchange) } });
      await client.userSession.create({ data: { secretHash: hashOf(secret), userId: id, expiresAt } });
      const signedIn = { ...(await actorOfUser(client, user)), address: callerOf(exchange).actor.address };
      await this.accessLog.record(signedIn, { action: 'sign-in', details: { method } }, client);
      return signedIn;
    });
    const options = { ...cookieOptions(exchange.request, this.config), maxAge: lifetimesMs[method] };
    response.cookie(sessionCookie, secret, options);
    return this.describe({ actor });
  }

  @Handles(signOut)
  async signOut({ exchange }: Call<typeof signOut>): Promise<{ done: boolean }> {
    const { actor } = callerOf(exchange);
    await this.database.prisma.userSession.deleteMany({ where: { secretHash: sessionHashOf(exchange) } });
    if (actor.type === 'user') await this.accessLog.record(actor, { action: 'sign-out' });
    exchange.response?.clearCookie(sessionCookie, cookieOptions(exchange.request, this.config));
    return { done: true };
  }
}

function sessionHashOf({ request }: Exchange): string {
  return hashOf(cookieOf(request, sessionCookie) ?? '');
}

function responseOf({ response }: Exchange): Response {
  if (!response) throw new DomainError('invalid', 'sign_in_needs_http');
  return response;
}
