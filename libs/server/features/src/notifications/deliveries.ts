import { Injectable } from '@nestjs/common';
import { AccessLog } from '@taintdeck/access';
import {
  discardNotificationDelivery,
  listNotificationDeliveries,
  retryNotificationDelivery,
  testNotificationChannel,
  type DraftOf,
  type NotificationMessage,
  type Page,
} from '@taintdeck/contract';
import {
  Clock,
  decodeCursor,
  DomainError,
  encodeCursor,
  Handles,
  LiveEvents,
  type Actor,
  type Call,
} from '@taintdeck/platform';
import type { Reason } from '@taintdeck/scheduling';
import { Database, type rows, type Transaction } from '@taintdeck/store';
import { z } from 'zod';
import { channelById } from './channels';
import { newMessageId, testMessage } from './gathering/messages';
import { attemptColumns, cleanSlate, Courier, secondsFromNow } from './sending/courier';

type DeliveryView = DraftOf<typeof testNotificationChannel>;
type Row = rows.NotificationDelivery & { readonly channel: { readonly name: string } };

const include = { channel: { select: { name: true } } } as const;

/** The delivery log, and what admins can do about it. */
@Injectable()
export class Deliveries {
  constructor(
    private readonly database: Database,
    private readonly courier: Courier,
    private readonly accessLog: AccessLog,
    private readonly events: LiveEvents,
    private readonly clock: Clock,
  ) {}

  @Handles(listNotificationDeliveries)
  async list({
    params: { limit, cursor, ...filter },
  }: Call<typeof listNotificationDeliveries>): Promise<Page<DeliveryView>> {
    const position = cursor === undefined ? undefined : { lt: decodeCursor(cursor, z.int()) };
    const found = await this.database.prisma.notificationDelivery.findMany({
      where: { ...filter, position },
      orderBy: { position: 'desc' },
      take: limit + 1,
      include,
    });
    return {
      items: found.slice(0, limit).map(viewOf),
      nextCursor: found.length > limit ? encodeCursor(Number(found[limit - 1]?.position)) : null,
    };
  }

  /** Goes ahead of the outbox, and is tried once. */
  @Handles(testNotificationChannel)
  async test({
    actor,
    params: { id: channelId },
  }: Call<typeof testNotificationChannel>): Promise<DeliveryView> {
    const channel = await channelById(this.database.prisma, channelId);
    const [id, message] = [newMessageId(), testMessage(this.clock.now())];
    const outcome = await this.courier.deliver(channel, id, message);
    const attempt = attemptColumns(outcome, this.clock);
    const delivered = outcome.verdict === 'delivered';
    // The pause keeps to Slack's one message a second.
    const health = delivered
      ? {
          ...cleanSlate,
          lastDeliveredAt: attempt.lastAttemptAt,
          nextAttemptAt: secondsFromNow(this.clock, 1),
        }
      : { lastError: attempt.error };
    return this.change(actor, 'notification-channel.tested', async (transaction) => {
      await transaction.notificationChannel.updateMany({
        where: { id: channelId, url: channel.url },
        data: health,
      });
      await channelById(transaction, channelId);
      return transaction.notificationDelivery.create({
        data: { id, channelId, message, ...attempt, attempts: 1, status: delivered ? 'delivered' : 'failed' },
        include,
      });
    });
  }

  @Handles(retryNotificationDelivery)
  retry({ actor, params: { id } }: Call<typeof retryNotificationDelivery>): Promise<DeliveryView> {
    return this.change(actor, 'notification.retried', async (transaction) => {
      const { channelId, message } = await deliveryById(transaction, id);
      if ((message as unknown as NotificationMessage).type === 'channel.test')
        throw new DomainError('conflict', 'delivery_is_test');
      await transaction.notificationChannel.update({
        where: { id: channelId },
        data: { suspended: false, nextAttemptAt: this.clock.now() },
      });
      const data = { status: 'pending', notBefore: null };
      return transaction.notificationDelivery.update({ where: { id }, data, include });
    });
  }

  @Handles(discardNotificationDelivery)
  discard({ actor, params: { id } }: Call<typeof discardNotificationDelivery>): Promise<DeliveryView> {
    return this.change(actor, 'notification.discarded', async (transaction) => {
      await transaction.notificationDelivery.updateMany({
        where: { id, status: 'pending' },
        data: { status: 'discarded' },
      });
      const delivery = await deliveryById(transaction, id);
      if (delivery.status !== 'discarded') throw new DomainError('conflict', 'delivery_not_pending');
      return delivery;
    });
  }

  private async change(
    actor: Actor,
    action: string,
    write: (transaction: Transaction) => Promise<Row>,
  ): Promise<DeliveryView> {
    const delivery = await this.database.prisma.$transaction(async (transaction) => {
      const row = await write(transaction);
      const details = { delivery: row.id, status: row.status };
      await this.accessLog.record(actor, { action, target: row.channel.name, details }, transaction);
      return row;
    });
    await this.events.raise('notifications');
    return viewOf(delivery);
  }
}

async function deliveryById(client: Transaction, id: string): Promise<Row> {
  const delivery = await client.notificationDelivery.findUnique({ where: { id }, include });
  if (!delivery) throw new DomainError('not-found', 'delivery_not_found');
  return delivery;
}

function viewOf({ id, channelId, channel, status, attempts, httpStatus, ...row }: Row): DeliveryView {
  return {
    id,
    channelId,
    channel: channel.name,
    status,
    attempts,
    httpStatus,
    error: row.error as Reason | null,
    createdAt: row.createdAt.toISOString(),
    lastAttemptAt: row.lastAttemptAt?.toISOString() ?? null,
    message: row.message as unknown as NotificationMessage,
  };
}
