import { randomBytes } from 'node:crypto';
import { notificationMessage, type NotificationMessage } from '@taintdeck/contract';
import { Webhook } from 'standardwebhooks';
import type { Outgoing } from './post';

export function newSigningSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}

/** Standard Webhooks: the id is the same on every attempt, and the timestamp is the attempt's. */
export function webhookRequest(
  id: string,
  message: NotificationMessage,
  secrets: readonly string[],
): Outgoing {
  const body = JSON.stringify(notificationMessage.parse(message));
  const now = new Date();
  return {
    body,
    headers: {
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': secrets.map((secret) => new Webhook(secret).sign(id, now, body)).join(' '),
    },
  };
}
