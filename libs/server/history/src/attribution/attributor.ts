import { Injectable } from '@nestjs/common';
import { Clock, LiveEvents, Loop, Loops } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { attributeChanges } from './attribute-changes';

/** Joins audited writes to changes in the background, on whichever replica gets there first. */
@Injectable()
export class Attributor {
  /** Woken by new changes and new audit events. Its own rounds only finish what a crashed replica left. */
  private readonly matching: Loop;
  private readonly forgetting: Loop;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly events: LiveEvents,
    loops: Loops,
  ) {
    this.matching = loops.add('Attributing changes', 300_000, () => this.match(), { changes: 200 });
    this.forgetting = loops.add('Removing old audit events', 3_600_000, () => this.forget());
  }

  wake(): void {
    this.matching.wake();
  }

  private async match(): Promise<void> {
    const { prisma } = this.database;
    const due = await prisma.$queryRaw<{ id: string }[]>`
        SELECT w.cluster_id AS id FROM audit_webhooks w JOIN cluster_leases l USING (cluster_id)
        WHERE l.sequence > w.matched_sequence
          OR EXISTS (SELECT FROM audited_writes WHERE cluster_id = w.cluster_id AND fresh)`;
    for (const { id } of due) {
      if (await prisma.$transaction((transaction) => attributeChanges(transaction, id, this.clock.now())))
        this.wake();
    }
    if (due.length > 0) this.events.poke();
  }

  private async forget(): Promise<void> {
    const batchSize = 5000;
    const removed = await this.database.prisma.$executeRaw`
      DELETE FROM audited_writes WHERE id IN (
        SELECT id FROM audited_writes WHERE stored_at < now() - interval '1 day' AND NOT fresh LIMIT ${batchSize})`;
    if (removed === batchSize) this.forgetting.wake();
  }
}
