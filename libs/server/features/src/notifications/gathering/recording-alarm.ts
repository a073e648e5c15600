import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { ClusterSessions, RecordingStatus } from '@taintdeck/fleet';
import { Clock, Config, Loop, Loops } from '@taintdeck/platform';
import { reason } from '@taintdeck/scheduling';
import { Database, type rows } from '@taintdeck/store';
import { Courier } from '../sending/courier';
import { groupOf } from './groups';
import { messagesOf, newMessageId } from './messages';
import { passes, type Notice } from './notice';

const retryMs = 15_000;

/**
 * Tells channels that nothing is being recorded, and when that ends. It cannot use the outbox, which is in
 * the database, so it keeps the channels in memory and sends to them itself.
 */
@Injectable()
export class RecordingAlarm implements OnModuleDestroy {
  private readonly sending: Loop;
  private channels: readonly rows.NotificationChannel[] = [];
  /** By channel: the clusters of which it has been told, each with the time at which recording stopped. */
  private readonly told = new Map<string, Map<string, Date>>();

  constructor(
    private readonly database: Database,
    private readonly config: Config,
    private readonly clock: Clock,
    private readonly recording: RecordingStatus,
    private readonly sessions: ClusterSessions,
    private readonly courier: Courier,
    loops: Loops,
  ) {
    loops.add('Reading the channels', 3_600_000, () => this.readChannels(), { notifications: 0 });
    this.sending = loops.add('Telling of a stop in recording', 3_600_000, () => this.send(), { clusters: 0 });
  }

  /** The server stops when its embedded database has ended, and this is the last chance to say so. */
  async onModuleDestroy(): Promise<void> {
    await this.sending.stop();
    await this.send();
  }

  private async readChannels(): Promise<void> {
    const where = { enabled: true, suspended: false };
    this.channels = await this.database.prisma.notificationChannel.findMany({ where });
  }

  private async send(): Promise<void> {
    const stopped = this.stoppedClusters();
    await Promise.all(
      this.channels.map(async (channel) => {
        const told = this.told.get(channel.id) ?? new Map<string, Date>();
        this.told.set(channel.id, told);
        const news = stopped.filter((notice) => !told.has(notice.cluster) && passes(channel, notice));
        if (await this.deliver(channel, news)) for (const { cluster, at } of news) told.set(cluster, at);
        const ended = [...told]
          .filter(([cluster]) => !this.recording.faultOf(cluster))
          .map(([cluster, since]) => this.noticeOf('cluster.recording', cluster, since));
        if (await this.deliver(channel, ended)) for (const { cluster } of ended) told.delete(cluster);
      }),
    );
  }

  /** Each replica speaks for its own clusters. A database that is only restarting is given time. */
  private stoppedClusters(): Notice[] {
    return this.sessions.allHeld().flatMap(({ cluster: { name } }) => {
      const fault = this.recording.faultOf(name);
      if (!fault) return [];
      const settleMs =
        fault.reason.params.cause === 'unreachable' ? this.config.notifications.settleSeconds * 1000 : 0;
      const leftMs = fault.since.getTime() + settleMs - this.clock.now().getTime();
      if (leftMs <= 0)
        return [{ ...this.noticeOf('cluster.not_recording', name, fault.since), detail: fault.reason }];
      this.sending.wake(leftMs);
      return [];
    });
  }

  private noticeOf(
    type: 'cluster.not_recording' | 'cluster.recording',
    cluster: string,
    since: Date,
  ): Notice {
    const stopped = type === 'cluster.not_recording';
    const params = { since: since.toISOString().replace(/\.\d+/, '') };
    const title = reason(stopped ? 'notice_not_recording' : 'notice_recording', params);
    return {
      type,
      cluster,
      keys: null,
      at: stopped ? since : this.clock.now(),
      title,
      subject: null,
      detail: null,
    };
  }

  private async deliver(channel: rows.NotificationChannel, notices: readonly Notice[]): Promise<boolean> {
    const groups = notices.map((notice) => groupOf(notice, this.config.publicUrl));
    for (const message of notices[0] ? messagesOf(notices[0].type, groups) : []) {
      if ((await this.courier.deliver(channel, newMessageId(), message)).verdict === 'delivered') continue;
      this.sending.wake(retryMs);
      return false;
    }
    return true;
  }
}
