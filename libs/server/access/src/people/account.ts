import { Injectable } from '@nestjs/common';
import { getAccount, type BodyOf, type changePassword, type UserDraft } from '@taintdeck/contract';
import { Clock, DomainError, Handles, type Actor, type Call } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { AccessLog } from '../log/access-log';
import { hashPassword } from '../secrets/password';
import { AccessChanges } from './access-changes';
import { PasswordThrottle } from './password-throttle';
import type { UserRow } from './user-rights';
import { describeUser, requireLocal } from './users';

@Injectable()
export class Account {
  constructor(
    private readonly database: Database,
    private readonly throttle: PasswordThrottle,
    private readonly changes: AccessChanges,
    private readonly accessLog: AccessLog,
    private readonly clock: Clock,
  ) {}

  @Handles(getAccount)
  async get({ actor }: Call<typeof getAccount>): Promise<{ user: UserDraft | null }> {
    const user = await this.userOf(actor);
    return { user: user && describeUser(user, this.clock.now()) };
  }

  async changePassword(
    actor: Actor,
    keptSessionHash: string,
    { currentPassword, newPassword }: BodyOf<typeof changePassword>,
  ): Promise<{ done: boolean }> {
    const user = await this.userOf(actor);
    if (!user) throw new DomainError('forbidden', 'password_needs_user');
    requireLocal(user);
    if (!(await this.throttle.verify(actor, user.name, currentPassword, user)))
      throw new DomainError('forbidden', 'wrong_password');
    const passwordHash = await hashPassword(newPassword);
    return this.changes.inTurn(async (client) => {
      // An admin's reset in the meantime wins.
      const where = { id: user.id, passwordHash: user.passwordHash };
      const { count } = await client.user.updateMany({ where, data: { passwordHash } });
      if (count === 0) throw new DomainError('forbidden', 'wrong_password');
      await client.userSession.deleteMany({
        where: { userId: user.id, secretHash: { not: keptSessionHash } },
      });
      await this.accessLog.record(actor, { action: 'user.password-changed', target: user.name }, client);
      return { done: true };
    });
  }

  private async userOf({ type, id }: Actor): Promise<UserRow | null> {
    return type === 'user' ? this.database.prisma.user.findUnique({ where: { id } }) : null;
  }
}
