import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Clock, Loop, Loops } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { Applier } from '../life/applier';
import { Tasks } from './tasks';

/** Starts scheduled plans. Every replica tries; the plan's lock lets one of them through. */
@Injectable()
export class Starts implements OnModuleDestroy {
  private readonly loop: Loop;
  private readonly tasks = new Tasks('A scheduled start');

  constructor(
    private readonly database: Database,
    private readonly applier: Applier,
    private readonly clock: Clock,
    loops: Loops,
  ) {
    this.loop = loops.add('Looking for scheduled plans', 30_000, () => this.round(), { plans: 250 });
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop.stop();
    await this.tasks.finishedOrAbandoned();
  }

  private async round(): Promise<void> {
    const plans = await this.database.prisma.plan.findMany({
      where: { status: 'scheduled' },
      select: { id: true, nextWaveAt: true },
    });
    for (const { id, nextWaveAt } of plans) {
      const dueInMs = (nextWaveAt?.getTime() ?? 0) - this.clock.now().getTime();
      if (dueInMs <= 0) this.tasks.start(id, () => this.applier.begin(id));
      this.loop.wake(dueInMs > 0 ? dueInMs : 1000);
    }
  }
}
