import { Injectable } from '@nestjs/common';
import {
  createNotificationChannel,
  deleteNotificationChannel,
  discardNotificationDelivery,
  listNotificationChannels,
  listNotificationDeliveries,
  retryNotificationDelivery,
  rotateNotificationSecret,
  testNotificationChannel,
  updateNotificationChannel,
} from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { Channels } from './channels';
import { Deliveries } from './deliveries';

@Injectable()
export class NotificationsHandlers {
  constructor(
    private readonly channels: Channels,
    private readonly deliveries: Deliveries,
  ) {}

  @Handles(listNotificationChannels)
  listChannels({
    params,
  }: Call<typeof listNotificationChannels>): Promise<Reply<typeof listNotificationChannels>> {
    return this.channels.list(params);
  }

  @Handles(createNotificationChannel)
  create({
    actor,
    body,
  }: Call<typeof createNotificationChannel>): Promise<Reply<typeof createNotificationChannel>> {
    return this.channels.create(actor, body);
  }

  @Handles(updateNotificationChannel)
  update({
    actor,
    params,
    body,
  }: Call<typeof updateNotificationChannel>): Promise<Reply<typeof updateNotificationChannel>> {
    return this.channels.update(actor, params, body);
  }

  @Handles(deleteNotificationChannel)
  delete({
    actor,
    params,
  }: Call<typeof deleteNotificationChannel>): Promise<Reply<typeof deleteNotificationChannel>> {
    return this.channels.delete(actor, params.id);
  }

  @Handles(rotateNotificationSecret)
  rotateSecret({
    actor,
    params,
  }: Call<typeof rotateNotificationSecret>): Promise<Reply<typeof rotateNotificationSecret>> {
    return this.channels.rotateSecret(actor, params.id);
  }

  @Handles(testNotificationChannel)
  test({
    actor,
    params,
  }: Call<typeof testNotificationChannel>): Promise<Reply<typeof testNotificationChannel>> {
    return this.deliveries.test(actor, params.id);
  }

  @Handles(listNotificationDeliveries)
  listDeliveries({
    params,
  }: Call<typeof listNotificationDeliveries>): Promise<Reply<typeof listNotificationDeliveries>> {
    return this.deliveries.list(params);
  }

  @Handles(retryNotificationDelivery)
  retry({
    actor,
    params,
  }: Call<typeof retryNotificationDelivery>): Promise<Reply<typeof retryNotificationDelivery>> {
    return this.deliveries.retry(actor, params.id);
  }

  @Handles(discardNotificationDelivery)
  discard({
    actor,
    params,
  }: Call<typeof discardNotificationDelivery>): Promise<Reply<typeof discardNotificationDelivery>> {
    return this.deliveries.discard(actor, params.id);
  }
}
