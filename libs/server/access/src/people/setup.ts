import { Injectable } from '@nestjs/common';
import type { BodyOf, createFirstAdmin } from '@taintdeck/contract';
import { DomainError, type Actor } from '@taintdeck/platform';
import { Database, type Transaction } from '@taintdeck/store';
import { AccessLog } from '../log/access-log';
import { hashPassword } from '../secrets/password';
import { hashOf, randomSecret } from '../secrets/random-secret';
import { AccessChanges } from './access-changes';
import { actorOfUser, findAdmins, localNameOf, type UserRow } from './user-rights';

@Injectable()
export class Setup {
  constructor(
    private readonly database: Database,
    private readonly changes: AccessChanges,
    private readonly accessLog: AccessLog,
  ) {}

  /** A visitor who came through single sign-on first, and has no rights, must not close it. */
  async isOpen(client: Transaction = this.database.prisma): Promise<boolean> {
    const local = await client.user.findFirst({ where: { localName: { not: null } }, select: { id: true } });
    return local === null && (await findAdmins(client)).length === 0;
  }

  /** Null once there is a user. */
  async issueToken(): Promise<string | null> {
    if (!(await this.isOpen())) return null;
    const token = randomSecret();
    await this.database.prisma.setupToken.create({ data: { secretHash: hashOf(token) } });
    return token;
  }

  async createFirstAdmin(
    { address }: Actor,
    { token, name, password }: BodyOf<typeof createFirstAdmin>,
  ): Promise<UserRow> {
    // Checked before the slow hash, so that a stranger cannot make the server work.
    await this.check(this.database.prisma, token);
    const passwordHash = await hashPassword(password);
    return this.changes.make(async (client) => {
      await this.check(client, token);
      await client.setupToken.deleteMany();
      const grants = [{ role: 'admin' }];
      const user = await client.user.create({
        data: { name, localName: localNameOf(name), passwordHash, groups: [], grants },
      });
      const event = { action: 'user.created', target: name, address, details: { grants } };
      await this.accessLog.record(await actorOfUser(client, user), event, client);
      return user;
    });
  }

  private async check(client: Transaction, token: string): Promise<void> {
    const known = await client.setupToken.findUnique({ where: { secretHash: hashOf(token) } });
    if (!(await this.isOpen(client))) throw new DomainError('conflict', 'setup_done');
    if (!known) throw new DomainError('forbidden', 'setup_token_invalid');
  }
}
