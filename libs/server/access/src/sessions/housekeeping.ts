import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Loop } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';

@Injectable()
export class Housekeeping implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly loop: Loop;

  constructor({ prisma }: Database) {
    this.loop = new Loop('Removing expired sessions', 600_000, async () => {
      await prisma.$executeRaw`DELETE FROM user_sessions WHERE expires_at < now()`;
      await prisma.$executeRaw`DELETE FROM rate_counters WHERE resets_at < now()`;
    });
  }

  onApplicationBootstrap(): void {
    this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.loop.stop();
  }
}
