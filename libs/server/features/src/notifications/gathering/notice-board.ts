import { Injectable } from '@nestjs/common';
import { Config } from '@taintdeck/platform';
import { Database, storableJson, type Transaction } from '@taintdeck/store';
import { groupOf, mergeGroups } from './groups';
import { emptiedMessage, newMessageId } from './messages';
import { passes, type Notice } from './notice';

/** The most that one transaction takes on. */
export const batchSize = 500;

/** `behind`: more is left to read now. `waiting`: something becomes news if it lasts. */
export type Progress = 'behind' | 'waiting' | 'done';

export interface Marked {
  readonly key: string;
  /** Null to remember it without a word. */
  readonly notice: Notice | null;
}

/** Where notices wait, for each channel that wants them, until a message is made of them. */
@Injectable()
export class NoticeBoard {
  constructor(
    private readonly database: Database,
    private readonly config: Config,
  ) {}

  /** Call it in the transaction that moves the cursor, so that neither is kept without the other. */
  async post(transaction: Transaction, notices: readonly Notice[]): Promise<void> {
    if (notices.length === 0) return;
    const channels = await transaction.notificationChannel.findMany({ where: { enabled: true } });
    // Work waits for each emptied node, so it is a message of its own and goes straight to the outbox.
    const emptied = notices.filter(({ type }) => type === 'node.emptied');
    const deliveries = channels.flatMap((channel) =>
      emptied
        .filter((notice) => passes(channel, notice))
        .map((notice) => emptiedMessage(groupOf(notice, this.config.publicUrl)))
        .map((message) => ({ id: newMessageId(), channelId: channel.id, message })),
    );
    if (deliveries.length > 0) await transaction.notificationDelivery.createMany({ data: deliveries });
    const types = [...new Set(notices.map(({ type }) => type))].filter((type) => type !== 'node.emptied');
    const gathered = channels.flatMap((channel) =>
      types.flatMap((type) => {
        const wanted = notices.filter((notice) => notice.type === type && passes(channel, notice));
        const groups = mergeGroups(wanted.map((notice) => groupOf(notice, this.config.publicUrl)));
        return groups.map((content) => ({ channelId: channel.id, type, content }));
      }),
    );
    if (gathered.length === 0) return;
    await transaction.$executeRaw`
      INSERT INTO gathered_notices (channel_id, type, content, gathered_at)
      SELECT *, now() FROM jsonb_to_recordset(${storableJson(gathered)}::jsonb)
        AS notice ("channelId" text, type text, content jsonb)`;
  }

  /** Of replicas that come with the same key, only the one whose mark goes in posts its notice. */
  async postOnce(source: string, candidates: readonly Marked[], expiresAt: Date | null): Promise<void> {
    if (candidates.length === 0) return;
    await this.database.prisma.$transaction(async (transaction) => {
      const marks = await transaction.notificationMark.createManyAndReturn({
        // In one order, so that two replicas cannot wait for each other.
        data: candidates
          .map(({ key }) => key)
          .sort()
          .map((key) => ({ source, key, expiresAt })),
        skipDuplicates: true,
      });
      const fresh = new Set(marks.map(({ key }) => key));
      await this.post(
        transaction,
        candidates.flatMap(({ key, notice }) => (notice && fresh.has(key) ? [notice] : [])),
      );
    });
  }
}
