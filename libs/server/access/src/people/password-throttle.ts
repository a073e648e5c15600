import { Injectable } from '@nestjs/common';
import { DomainError, type Actor } from '@taintdeck/platform';
import type { Transaction } from '@taintdeck/store';
import { networkOf } from '../log/network-of';
import { RateCounters } from '../log/rate-counters';
import { RefusalLog } from '../log/refusal-log';
import { verifyPassword } from '../secrets/password';
import { hashOf } from '../secrets/random-secret';
import { localNameOf, type UserRow } from './user-rights';

const windowSeconds = 600;

/** The only way to try a password. */
@Injectable()
export class PasswordThrottle {
  constructor(
    private readonly counters: RateCounters,
    private readonly refusals: RefusalLog,
  ) {}

  /**
   * An attempt is counted first and taken back if it was right, so that parallel guesses gain nothing.
   * One address runs out long before the name does, so it cannot lock the owner out elsewhere.
   */
  async verify(caller: Actor, name: string, password: string, user: UserRow | null): Promise<boolean> {
    const network = networkOf(caller.address ?? '');
    const limits = new Map([
      [`password from ${network}`, 200],
      [`${prefixOf(name)} from ${network}`, 10],
      [prefixOf(name), 100],
    ]);
    for (const [key, limit] of limits) {
      const { count, secondsLeft } = await this.counters.add(key, windowSeconds);
      if (count <= limit) continue;
      if (count === limit + 1)
        await this.refusals.record(caller, { action: 'sign-in.throttled', target: user?.name });
      throw new DomainError('too-often', 'too_many_attempts', { seconds: secondsLeft });
    }
    const isRight = await verifyPassword(password, user?.passwordHash ?? null);
    if (isRight) for (const key of limits.keys()) await this.counters.takeBack(key);
    return isRight;
  }
}

/** Guesses at a password that has been replaced must not keep its owner out. */
export async function forgetAttempts(client: Transaction, name: string): Promise<void> {
  await client.rateCounter.deleteMany({ where: { key: { startsWith: prefixOf(name) } } });
}

/** Hashed, because people type passwords into the name field. */
function prefixOf(name: string): string {
  return `password of ${hashOf(localNameOf(name))}`;
}
