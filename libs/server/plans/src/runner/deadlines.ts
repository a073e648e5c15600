import { Injectable } from '@nestjs/common';
import { startGraceMs, waitingStatuses } from '@taintdeck/planning';
import { Clock, Loop, Loops } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { PlanStore } from '../store/plan-store';

/** A waiting plan misses its start or its expiry by time alone, and open pages and inboxes must hear of it. */
@Injectable()
export class Deadlines {
  private readonly loop: Loop;
  private announcedUntil: number | undefined;

  constructor(
    private readonly database: Database,
    private readonly store: PlanStore,
    private readonly clock: Clock,
    loops: Loops,
  ) {
    this.loop = loops.add('Looking for missed plans', 30_000, () => this.round(), { plans: 1000 });
  }

  private async round(): Promise<void> {
    const now = this.clock.now().getTime();
    const since = (this.announcedUntil ??= now);
    const plans = await this.database.prisma.plan.findMany({
      where: {
        status: { in: waitingStatuses },
        OR: [{ expiresAt: { gt: new Date(since) } }, { startAt: { gte: new Date(since - startGraceMs) } }],
      },
      select: { startAt: true, expiresAt: true, clusterPlans: { select: { clusterName: true } } },
    });
    for (const { startAt, expiresAt, clusterPlans } of plans) {
      const lateAt = Math.min(
        expiresAt?.getTime() ?? Infinity,
        (startAt?.getTime() ?? Infinity) + startGraceMs + 1,
      );
      if (lateAt > now) this.loop.wake(lateAt - now);
      else if (lateAt > since) await this.store.announce(clusterPlans.map(({ clusterName }) => clusterName));
    }
    this.announcedUntil = now;
  }
}
