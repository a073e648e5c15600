import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { AccessLog } from '@taintdeck/access';
import {
  createNotificationChannel,
  deleteNotificationChannel,
  listNotificationChannels,
  rotateNotificationSecret,
  updateNotificationChannel,
  type DraftOf,
  type Page,
} from '@taintdeck/contract';
import {
  Clock,
  DomainError,
  Handles,
  LiveEvents,
  pageOf,
  refuseStale,
  SecretBox,
  versionOf,
  type Actor,
  type Call,
} from '@taintdeck/platform';
import type { Reason } from '@taintdeck/scheduling';
import { Database, isUniqueViolation, type rows, type Transaction } from '@taintdeck/store';
import { cleanSlate, secondsFromNow } from './sending/courier';
import { refusalOfUrl } from './sending/receiver-url';
import { newSigningSecret } from './sending/webhook-request';

type ChannelView = DraftOf<typeof updateNotificationChannel>;
type ChannelWithSecret = DraftOf<typeof createNotificationChannel>;

const secretOverlapSeconds = 86_400;

/** Only admins reach these: their operations say so. */
@Injectable()
export class Channels {
  constructor(
    private readonly database: Database,
    private readonly box: SecretBox,
    private readonly accessLog: AccessLog,
    private readonly events: LiveEvents,
    private readonly clock: Clock,
  ) {}

  @Handles(listNotificationChannels)
  async list({ params: page }: Call<typeof listNotificationChannels>): Promise<Page<ChannelView>> {
    const channels = await this.database.prisma.notificationChannel.findMany();
    const { items, nextCursor } = pageOf(channels, ({ name }) => [name], page);
    return { items: await Promise.all(items.map((channel) => this.viewOf(channel))), nextCursor };
  }

  @Handles(createNotificationChannel)
  async create({
    actor,
    body: { url, ...input },
  }: Call<typeof createNotificationChannel>): Promise<ChannelWithSecret> {
    const id = randomUUID();
    const secret = input.kind === 'webhook' ? newSigningSecret() : null;
    const data = {
      ...input,
      id,
      events: [...input.events],
      clusters: [...input.clusters],
      keys: [...input.keys],
      url: this.sealUrl(url, id),
      secret: secret && this.box.seal(secret, id),
      listeningSince: this.clock.now(),
    };
    const channel = await this.change(actor, 'created', input, (transaction) =>
      transaction.notificationChannel.create({ data }),
    );
    return { ...channel, secret };
  }

  @Handles(updateNotificationChannel)
  update({
    actor,
    params: { id, resourceVersion },
    body: { url, ...changes },
  }: Call<typeof updateNotificationChannel>): Promise<ChannelView> {
    const address = url !== undefined && {
      ...cleanSlate,
      url: this.sealUrl(url, id),
      nextAttemptAt: this.clock.now(),
    };
    return this.change(
      actor,
      'changed',
      { ...changes, newAddress: url !== undefined },
      async (transaction) => {
        await transaction.$executeRaw`SELECT FROM notification_channels WHERE id = ${id} FOR NO KEY UPDATE`;
        const before = await channelById(transaction, id);
        refuseStale(resourceVersion, editableOf(before));
        const data = {
          ...changes,
          ...address,
          events: changes.events && [...changes.events],
          clusters: changes.clusters && [...changes.clusters],
          keys: changes.keys && [...changes.keys],
          listeningSince: changes.enabled && !before.enabled ? this.clock.now() : undefined,
        };
        return transaction.notificationChannel.update({ where: { id }, data });
      },
    );
  }

  @Handles(rotateNotificationSecret)
  async rotateSecret({
    actor,
    params: { id },
  }: Call<typeof rotateNotificationSecret>): Promise<ChannelWithSecret> {
    const secret = newSigningSecret();
    const channel = await this.change(actor, 'secret-rotated', {}, async (transaction) => {
      const { secret: previousSecret } = await channelById(transaction, id);
      if (previousSecret === null) throw new DomainError('conflict', 'channel_not_signed');
      const previousSecretUntil = secondsFromNow(this.clock, secretOverlapSeconds);
      return transaction.notificationChannel.update({
        where: { id },
        data: { secret: this.box.seal(secret, id), previousSecret, previousSecretUntil },
      });
    });
    return { ...channel, secret };
  }

  @Handles(deleteNotificationChannel)
  async delete({
    actor,
    params: { id },
  }: Call<typeof deleteNotificationChannel>): Promise<{ done: boolean }> {
    await this.change(actor, 'deleted', {}, async (transaction) => {
      const channel = await channelById(transaction, id);
      await transaction.notificationChannel.deleteMany({ where: { id } });
      return channel;
    });
    return { done: true };
  }

  private sealUrl(url: string, id: string): string {
    const refusal = refusalOfUrl(url);
    if (refusal) throw new DomainError('invalid', refusal);
    return this.box.seal(url, id);
  }

  private async change(
    actor: Actor,
    verb: string,
    details: { readonly name?: string; readonly newAddress?: boolean },
    write: (transaction: Transaction) => Promise<rows.NotificationChannel>,
  ): Promise<ChannelView> {
    const channel = await this.database.prisma
      .$transaction(async (transaction) => {
        const row = await write(transaction);
        const event = { action: `notification-channel.${verb}`, target: row.name, details };
        await this.accessLog.record(actor, event, transaction);
        return row;
      })
      .catch((error: unknown) => {
        if (!isUniqueViolation(error)) throw error;
        throw new DomainError('conflict', 'channel_name_taken', { name: details.name ?? '' });
      });
    await this.events.raise('notifications');
    return this.viewOf(channel);
  }

  private async viewOf(channel: rows.NotificationChannel): Promise<ChannelView> {
    const { id, name, kind, events, clusters, keys, minSeverity, language, enabled } = channel;
    const where = { channelId: id, status: 'pending' };
    const pending = await this.database.prisma.notificationDelivery.count({ where });
    const status = statusOf(channel, pending);
    return {
      ...{ id, name, kind, events, clusters, keys, minSeverity, language, enabled, status, pending },
      error: channel.lastError as Reason | null,
      lastDeliveredAt: channel.lastDeliveredAt?.toISOString() ?? null,
      nextAttemptAt: status === 'retrying' ? channel.nextAttemptAt.toISOString() : null,
      resourceVersion: versionOf(editableOf(channel)),
    };
  }
}

export async function channelById(client: Transaction, id: string): Promise<rows.NotificationChannel> {
  const channel = await client.notificationChannel.findUnique({ where: { id } });
  if (!channel) throw new DomainError('not-found', 'channel_not_found');
  return channel;
}

function editableOf(channel: rows.NotificationChannel): object {
  const { name, events, clusters, keys, minSeverity, language, enabled, url } = channel;
  return { name, events, clusters, keys, minSeverity, language, enabled, urlVersion: versionOf(url) };
}

function statusOf(channel: rows.NotificationChannel, pending: number): string {
  if (!channel.enabled) return 'off';
  if (channel.suspended) return 'suspended';
  if (channel.lastError !== null) return pending > 0 ? 'retrying' : 'failing';
  return channel.lastDeliveredAt ? 'working' : 'unused';
}
