import { Injectable } from '@nestjs/common';
import { AccessLog } from '@taintdeck/access';
import { Clock, Config, log, Loops, systemActor } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { pruneHistory } from './prune-history';

const hourMs = 3_600_000;

@Injectable()
export class Retention {
  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly accessLog: AccessLog,
    loops: Loops,
  ) {
    loops.add('Pruning history', hourMs, (signal) => this.prune(signal));
  }

  private async prune(signal: AbortSignal): Promise<void> {
    if (this.config.retentionDays === undefined) return;
    const cutoff = new Date(this.clock.now().getTime() - this.config.retentionDays * 24 * hourMs);
    const clusters = await this.database.prisma.cluster.findMany({
      // A sample's week is no record of anything, and goes with the sample.
      where: { source: { not: 'sample' }, lease: { baselineAt: { lt: cutoff } } },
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
