import { Module } from '@nestjs/common';
import { Database } from '@taintdeck/store';
import { LiveEvents } from './background/live-events';
import { Loops } from './background/loops';
import { Config } from './settings/config';
import { SecretBox } from './settings/secret-box';
import { Clock } from './time/clock';
import { DatabaseClock } from './time/database-clock';

/** What start-up opens before Nest, and closes after it. */
export interface Foundation {
  readonly config: Config;
  readonly database: Database;
  readonly secrets: SecretBox;
}

let foundation: Foundation;

/** Call before Nest creates the application. A process runs one server. */
export function useFoundation(opened: Foundation): void {
  foundation = opened;
}

@Module({
  providers: [
    { provide: Config, useFactory: () => foundation.config },
    { provide: Database, useFactory: () => foundation.database },
    { provide: SecretBox, useFactory: () => foundation.secrets },
    { provide: Clock, useClass: DatabaseClock },
    LiveEvents,
    Loops,
  ],
  exports: [Clock, Config, Database, SecretBox, LiveEvents, Loops],
})
export class PlatformModule {}
