import { Injectable } from '@nestjs/common';
import { ClusterDirectory, faultFor, type ClusterEntry } from '@taintdeck/fleet';
import { reason } from '@taintdeck/scheduling';
import { Database, Prisma, type rows } from '@taintdeck/store';
import { NotificationSettings } from '../notification-settings';
import { newsworthyTypes, noticesOfChange } from './change-notices';
import { batchSize, NoticeBoard } from './notice-board';

type Cursor = Omit<rows.NotificationCursor, 'sequence'> & { readonly sequence: number };

/**
 * Follows each cluster's changes and status. A cursor moves only from the value that was read,
 * so of several replicas exactly one posts what lies between.
 */
@Injectable()
export class ClusterNews {
  private readonly startedAt = Date.now();

  constructor(
    private readonly database: Database,
    private readonly directory: ClusterDirectory,
    private readonly board: NoticeBoard,
    private readonly settings: NotificationSettings,
  ) {}

  /** True when more is left to read. */
  async gather(): Promise<boolean> {
    const { prisma } = this.database;
    const stored = await this.database.prepared<Cursor>(
      'notification cursors',
      Prisma.sql`
        SELECT cluster_id AS "clusterId", sequence::float8, unreachable_since AS "unreachableSince",
          outage_announced AS "outageAnnounced"
        FROM notification_cursors`,
    );
    const cursors = new Map(stored.map((row) => [row.clusterId, row]));
    // With removed clusters, whose last changes may be unread.
    const clusters = (await this.directory.everSeen()).filter(({ source }) => source !== 'sample');
    let behind = false;
    for (const cluster of clusters) {
      const cursor = cursors.get(cluster.id);
      if (!cursor) {
        await prisma.notificationCursor.createMany({ data: { clusterId: cluster.id }, skipDuplicates: true });
        behind = true;
        continue;
      }
      if (await this.readChanges(cluster, cursor)) behind = true;
      if (cluster.removedAt === null) await this.watchStatus(cluster, cursor);
    }
    return behind;
  }

  private async readChanges(cluster: ClusterEntry, cursor: Cursor): Promise<boolean> {
    const { clusterId, sequence: from } = cursor;
    if (from >= cluster.sequence) return false;
    // Asked after the sequence was read, so that a channel made meanwhile misses nothing.
    const heard = (await this.database.prisma.notificationChannel.count({ where: { enabled: true } })) > 0;
    const to = heard ? Math.min(cluster.sequence, from + batchSize) : cluster.sequence;
    await this.database.prisma.$transaction(async (transaction) => {
      const moved = await transaction.notificationCursor.updateMany({
        where: { clusterId, sequence: from },
        data: { sequence: to },
      });
      if (moved.count === 0 || !heard) return;
      const changes = await transaction.change.findMany({
        where: { clusterId, sequence: { gt: from, lte: to }, type: { in: newsworthyTypes } },
        orderBy: { sequence: 'asc' },
      });
      await this.board.post(
        transaction,
        changes.flatMap((change) => noticesOfChange(cluster.name, change)),
      );
    });
    return to < cluster.sequence;
  }

  private async watchStatus(cluster: ClusterEntry, cursor: Cursor): Promise<void> {
    const next = this.outageAfter(cluster.status, cursor);
    if (!next) return;
    const { clusterId, unreachableSince, outageAnnounced } = cursor;
    await this.database.prisma.$transaction(async (transaction) => {
      const moved = await transaction.notificationCursor.updateMany({
        where: { clusterId, unreachableSince, outageAnnounced },
        data: next,
      });
      if (moved.count === 0 || !unreachableSince || next.outageAnnounced === outageAnnounced) return;
      const since = unreachableSince.toISOString().replace(/\.\d+/, '');
      await this.board.post(transaction, [
        {
          type: outageAnnounced ? 'cluster.recovered' : 'cluster.unreachable',
          cluster: cluster.name,
          keys: null,
          at: new Date(),
          title: reason(outageAnnounced ? 'notice_recovered' : 'notice_unreachable', { since }),
          subject: null,
          // A channel's readers need not be admins, so it gets no address and no plugin's output.
          detail: outageAnnounced ? null : cluster.error && faultFor({ name: cluster.name }, cluster.error),
        },
      ]);
    });
  }

  /** Null when nothing changes. `syncing` proves nothing either way: every restart passes through it. */
  private outageAfter(
    status: ClusterEntry['status'],
    { unreachableSince, outageAnnounced }: Cursor,
  ): Pick<Cursor, 'unreachableSince' | 'outageAnnounced'> | null {
    if (status === 'live') return unreachableSince && { unreachableSince: null, outageAnnounced: false };
    if (status !== 'unreachable' || outageAnnounced) return null;
    if (!unreachableSince) return { unreachableSince: new Date(), outageAnnounced };
    // A status stored before this process began may be long out of date.
    const watchedMs = Date.now() - Math.max(unreachableSince.getTime(), this.startedAt);
    return watchedMs < this.settings.settleSeconds * 1000
      ? null
      : { unreachableSince, outageAnnounced: true };
  }
}
