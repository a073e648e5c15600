import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { AccessLog } from '@taintdeck/access';
import { log, Loop, readEnvironment, systemActor } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { z } from 'zod';
import { pruneHistory } from './prune-history';

const hint = 'must be a number of days above 0, such as 400; leave it unset to keep everything';
const environment = z.object({
  TAINTDECK_RETENTION_DAYS: z.coerce.number(hint).positive(hint).max(36_500, hint).optional(),
});

const hourMs = 3_600_000;

@Injectable()
export class Retention implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly days = readEnvironment(environment).TAINTDECK_RETENTION_DAYS;
  private readonly stopping = new AbortController();
  private readonly loop = new Loop('Pruning history', hourMs, () => this.prune());

  constructor(
    private readonly database: Database,
    private readonly accessLog: AccessLog,
  ) {}

  onApplicationBootstrap(): void {
    this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    return this.loop.stop();
  }

  private async prune(): Promise<void> {
    if (this.days === undefined) return;
    const { signal } = this.stopping;
    const cutoff = new Date(Date.now() - this.days * 24 * hourMs);
    const clusters = await this.database.prisma.cluster.findMany({
      where: { lease: { baselineAt: { lt: cutoff } } },
      select: { id: true, name: true },
    });
    for (const { id, name } of clusters) {
      if (signal.aborted) return;
      const { records, fault } = await pruneHistory(this.database, id, cutoff, signal);
      if (fault)
        log.error(
          { cluster: name, cause: fault },
          'History is not pruned past a record that does not verify',
        );
      if (records === 0) continue;
      const details = { records, before: cutoff.toISOString() };
      await this.accessLog.record(systemActor, {
        action: 'history.pruned',
        target: name,
        cluster: name,
        details,
      });
    }
  }
}
