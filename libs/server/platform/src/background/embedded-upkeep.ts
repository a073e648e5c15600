import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '@taintdeck/store';
import { Loop } from './loop';

@Injectable()
export class EmbeddedUpkeep implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly loop = new Loop('Vacuuming the database', 5000, () => this.database.vacuumAndCheckpoint());

  constructor(private readonly database: Database) {}

  onApplicationBootstrap(): void {
    if (this.database.embedded) this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.loop.stop();
  }
}
