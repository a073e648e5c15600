import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { NotificationGroup } from '@taintdeck/contract';
import { LiveEvents, Loop } from '@taintdeck/platform';
import { Database, Prisma, type Transaction } from '@taintdeck/store';
import { NotificationSettings } from '../notification-settings';
import { Sender } from '../sending/sender';
import { ClusterNews } from './cluster-news';
import { FindingNews } from './finding-news';
import { mergeGroups } from './groups';
import { messagesOf, newMessageId } from './messages';
import type { NoticeType } from './notice';
import { PlanNews } from './plan-news';

/** Events that never pause are still told this often. */
const longestWaitSeconds = 120;
const logDays = 30;

interface Batch {
  readonly channelId: string;
  readonly type: NoticeType;
}

/** Reads what other features have stored, and turns each burst of it into a message in the outbox. */
@Injectable()
export class Gatherer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly loops: Loop[];

  constructor(
    private readonly database: Database,
    private readonly settings: NotificationSettings,
    private readonly events: LiveEvents,
    private readonly sender: Sender,
    clusters: ClusterNews,
    plans: PlanNews,
    findings: FindingNews,
  ) {
    const quietMs = settings.quietSeconds * 1000;
    const roundMs = Math.min(1000, quietMs / 2);
    // Each source closes its own batches, and so never while a burst is half read after a restart.
    const follow = (
      name: string,
      ms: number,
      source: Pick<PlanNews, 'gather'>,
      types: NoticeType[],
    ): Loop => {
      let behindSince: number | null = null;
      const loop = new Loop(`Gathering notifications of ${name}`, ms, async () => {
        behindSince = (await source.gather()) ? (behindSince ?? Date.now()) : null;
        if (behindSince !== null) loop.wake();
        if (behindSince === null || Date.now() - behindSince > longestWaitSeconds * 1000)
          await this.closeBatches(types);
      });
      return loop;
    };
    this.loops = [
      follow('clusters', roundMs, clusters, [
        'change.outside',
        'pod.evicted',
        'cluster.unreachable',
        'cluster.recovered',
      ]),
      follow('plans', roundMs, plans, ['plan.awaiting_approval', 'plan.failed']),
      follow('findings', roundMs * 4, findings, ['finding.new']),
      new Loop('Trimming the delivery log', 3_600_000, async () => {
        await database.prisma.$executeRaw`
          DELETE FROM notification_deliveries WHERE status <> 'pending'
            AND coalesce(last_attempt_at, created_at) < now() - make_interval(days => ${logDays})`;
      }),
    ];
  }

  onApplicationBootstrap(): void {
    for (const loop of this.loops) loop.start();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  private async closeBatches(types: readonly NoticeType[]): Promise<void> {
    const { prisma } = this.database;
    const { quietSeconds } = this.settings;
    const due = await this.database.prepared<Batch & { last: string }>(
      'due batches',
      Prisma.sql`
        SELECT channel_id AS "channelId", type, max(id) AS last FROM gathered_notices WHERE type = ANY(${types})
        GROUP BY channel_id, type
        HAVING max(gathered_at) < now() - make_interval(secs => ${quietSeconds})
          OR min(gathered_at) < now() - make_interval(secs => ${Math.max(longestWaitSeconds, quietSeconds)})
        ORDER BY min(id)`,
    );
    if (due.length === 0) return;
    for (const batch of due)
      await prisma.$transaction((transaction) => close(transaction, batch, BigInt(batch.last)));
    this.sender.wake();
    await this.events.raise('notifications');
  }
}

async function close(transaction: Transaction, { channelId, type }: Batch, last: bigint): Promise<void> {
  // Without the lock, two replicas could each take part of the batch.
  await transaction.$executeRaw`SELECT FROM notification_channels WHERE id = ${channelId} FOR NO KEY UPDATE`;
  const taken = await transaction.$queryRaw<{ content: NotificationGroup }[]>`
    WITH taken AS (
      DELETE FROM gathered_notices WHERE channel_id = ${channelId} AND type = ${type} AND id <= ${last}
      RETURNING id, content
    )
    SELECT content FROM taken ORDER BY id`;
  const messages = messagesOf(type, mergeGroups(taken.map(({ content }) => content)));
  await transaction.notificationDelivery.createMany({
    data: messages.map((message) => ({ id: newMessageId(), channelId, message })),
  });
}
