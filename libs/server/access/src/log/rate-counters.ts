import { Injectable } from '@nestjs/common';
import { Loops } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';

export interface Tally {
  readonly count: number;
  readonly secondsLeft: number;
}

/** Fixed windows in the database, on its clock, so that a limit holds however many replicas answer. */
@Injectable()
export class RateCounters {
  constructor(
    private readonly database: Database,
    loops: Loops,
  ) {
    loops.add(
      'Removing old rate counters',
      600_000,
      () => database.prisma.$executeRaw`DELETE FROM rate_counters WHERE resets_at < now()`,
    );
  }

  async add(key: string, windowSeconds: number): Promise<Tally> {
    const [tally] = await this.database.prisma.$queryRaw<[Tally]>`
      INSERT INTO rate_counters AS c (key, count, resets_at)
      VALUES (${key}, 1, now() + make_interval(secs => ${windowSeconds}))
      ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN c.resets_at <= now() THEN 1 ELSE c.count + 1 END,
        resets_at = CASE WHEN c.resets_at <= now() THEN excluded.resets_at ELSE c.resets_at END
      RETURNING count, greatest(1, floor(extract(epoch FROM resets_at - now())))::int AS "secondsLeft"`;
    return tally;
  }

  async takeBack(key: string): Promise<void> {
    await this.database.prisma.rateCounter.updateMany({
      where: { key, count: { gt: 0 } },
      data: { count: { decrement: 1 } },
    });
  }
}
