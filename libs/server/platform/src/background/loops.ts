import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '@taintdeck/store';
import { LiveEvents } from './live-events';
import { Loop, type Work } from './loop';

/** The server's background work. Add to it in a constructor. */
@Injectable()
export class Loops implements OnModuleDestroy {
  private readonly loops: Loop[] = [];

  constructor(
    private readonly events: LiveEvents,
    database: Database,
  ) {
    if (database.embedded) this.add('Vacuuming the database', 5000, () => database.vacuumAndCheckpoint());
  }

  /** @param wokenBy By live topic: the milliseconds within which a burst of it makes one round. */
  add(name: string, intervalMs: number, work: Work, wokenBy: Readonly<Record<string, number>> = {}): Loop {
    const loop = new Loop(name, intervalMs, work);
    for (const [topic, withinMs] of Object.entries(wokenBy)) this.events.wakeOn([topic], loop, withinMs);
    this.loops.push(loop);
    return loop;
  }

  /** Call once the collectors have claimed their clusters, which would otherwise look abandoned. */
  start(): void {
    for (const loop of this.loops) loop.start();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }
}
