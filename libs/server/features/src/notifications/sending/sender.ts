import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { NotificationMessage } from '@taintdeck/contract';
import { Clock, Config, LiveEvents, log, Loop, Loops } from '@taintdeck/platform';
import { Database, type Prisma, type rows } from '@taintdeck/store';
import { attemptColumns, cleanSlate, Courier, secondsFromNow } from './courier';
import type { Outcome } from './outcome';
import { timeoutSeconds } from './post';
import { nextStep } from './retry-schedule';

const claimSeconds = timeoutSeconds * 2;
const pendingPollMs = 1000;
const stopWithinMs = 3000;

/** Empties the outbox: oldest first and one at a time for each channel, and every channel apart from the others. */
@Injectable()
export class Sender implements OnModuleDestroy {
  private readonly loop: Loop;
  private readonly sending = new Map<string, Promise<void>>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly database: Database,
    private readonly courier: Courier,
    private readonly config: Config,
    private readonly clock: Clock,
    private readonly events: LiveEvents,
    loops: Loops,
  ) {
    this.loop = loops.add('Sending notifications', 60_000, () => this.startDue(), { notifications: 0 });
    setMaxListeners(0, this.stopping.signal);
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop.stop();
    const timer = setTimeout(() => this.stopping.abort(), stopWithinMs);
    await Promise.all(this.sending.values());
    clearTimeout(timer);
  }

  private async startDue(): Promise<void> {
    const pending = { status: 'pending', channel: { enabled: true, suspended: false } };
    if (
      !(await this.database.prisma.notificationDelivery.findFirst({ where: pending, select: { id: true } }))
    )
      return;
    this.loop.wake(pendingPollMs);
    const now = this.clock.now();
    // Every condition that a rival's claim changes is on this row, so Postgres checks it again under the lock.
    const claimed = await this.database.prisma.notificationChannel.updateManyAndReturn({
      where: {
        id: { notIn: [...this.sending.keys()] },
        enabled: true,
        suspended: false,
        nextAttemptAt: { lte: now },
        OR: [{ claimedUntil: null }, { claimedUntil: { lt: now } }],
        deliveries: { some: dueAt(now) },
      },
      data: { claim: randomUUID(), claimedUntil: secondsFromNow(this.clock, claimSeconds) },
    });
    for (const channel of claimed) {
      const attempt = this.sendNext(channel)
        .catch((error: unknown) => log.error({ err: error }, 'A notification will be sent again'))
        .finally(() => {
          this.sending.delete(channel.id);
          this.loop.wake();
        });
      this.sending.set(channel.id, attempt);
    }
  }

  private async sendNext(channel: rows.NotificationChannel): Promise<void> {
    const { prisma } = this.database;
    const delivery = await prisma.notificationDelivery.findFirst({
      where: { channelId: channel.id, ...dueAt(this.clock.now()) },
      orderBy: { position: 'asc' },
    });
    if (delivery) {
      const message = delivery.message as unknown as NotificationMessage;
      const outcome = await this.courier.deliver(channel, delivery.id, message, this.stopping.signal);
      if (outcome.httpStatus !== null || !this.stopping.signal.aborted)
        await this.record(channel, delivery, outcome);
    }
    await prisma.notificationChannel.updateMany({
      where: { id: channel.id, claim: channel.claim },
      data: { claim: null, claimedUntil: null },
    });
    await this.events.raise('notifications');
  }

  private async record(
    { id, name, kind, url, claim, failures }: rows.NotificationChannel,
    delivery: rows.NotificationDelivery,
    outcome: Outcome,
  ): Promise<void> {
    const counts = { attempts: delivery.attempts + 1, failures: failures + 1 };
    const step = nextStep(outcome, { kind, ...counts }, this.config.notifications.firstRetrySeconds);
    const attempt = attemptColumns(outcome, this.clock);
    const delivered = outcome.verdict === 'delivered';
    const health = delivered
      ? { ...cleanSlate, lastDeliveredAt: attempt.lastAttemptAt }
      : { failures: counts.failures, lastError: attempt.error, suspended: outcome.verdict === 'gone' };
    await this.database.prisma.$transaction(async (transaction) => {
      // What the last address answered says nothing of one that an admin has entered meanwhile.
      await transaction.notificationChannel.updateMany({
        where: { id, claim, url },
        data: { ...health, nextAttemptAt: secondsFromNow(this.clock, step.channelPauseSeconds) },
      });
      await transaction.notificationDelivery.updateMany({
        where: { id: delivery.id, ...(delivered ? {} : { status: 'pending' }) },
        data: {
          ...attempt,
          attempts: { increment: 1 },
          status: step.status,
          notBefore:
            step.messagePauseSeconds === null ? null : secondsFromNow(this.clock, step.messagePauseSeconds),
        },
      });
    });
    if (!delivered && (failures === 0 || outcome.verdict === 'gone'))
      log.warn({ channel: name, error: outcome.error }, 'A notification was not delivered');
  }
}

function dueAt(now: Date): Prisma.NotificationDeliveryWhereInput {
  return { status: 'pending', OR: [{ notBefore: null }, { notBefore: { lte: now } }] };
}
