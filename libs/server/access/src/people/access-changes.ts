import { Injectable } from '@nestjs/common';
import { Config, DomainError, LiveEvents } from '@taintdeck/platform';
import { Database, type Transaction } from '@taintdeck/store';
import { findAdmins } from './user-rights';

/** Makes changes to the rights of users, groups and tokens one at a time, across all replicas. */
@Injectable()
export class AccessChanges {
  constructor(
    private readonly database: Database,
    private readonly events: LiveEvents,
    private readonly config: Config,
  ) {}

  /** Undoes a change that would leave no admin. */
  make<Result>(change: (client: Transaction) => Promise<Result>): Promise<Result> {
    return this.inTurn((client) => this.keepingAdmin(client, () => change(client)));
  }

  /** The check of `make`, for a transaction that the caller holds. */
  async keepingAdmin<Result>(client: Transaction, change: () => Promise<Result>): Promise<Result> {
    const hadAdmin = await this.hasAdmin(client);
    const result = await change();
    if (hadAdmin && !(await this.hasAdmin(client))) throw new DomainError('conflict', 'last_admin');
    return result;
  }

  /** Raising the signal locks its row until the commit, which is what makes the others wait. */
  async inTurn<Result>(change: (client: Transaction) => Promise<Result>): Promise<Result> {
    const result = await this.database.prisma.$transaction(async (client) => {
      await this.events.raise('access', null, client);
      return change(client);
    });
    this.events.poke();
    return result;
  }

  private async hasAdmin(client: Transaction): Promise<boolean> {
    return (await findAdmins(client, this.config)).some(({ canSignIn }) => canSignIn);
  }
}
