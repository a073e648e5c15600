import { Injectable } from '@nestjs/common';
import type { Locale, NotificationMessage } from '@taintdeck/contract';
import { Clock, SecretBox } from '@taintdeck/platform';
import { reason } from '@taintdeck/scheduling';
import { Prisma, type rows } from '@taintdeck/store';
import { outcomeOf, type Outcome } from './outcome';
import { post, type Answer } from './post';
import { slackRequest } from './slack-request';
import { webhookRequest } from './webhook-request';

/** Opens a channel's address and secrets for one request, so that they do not reach its callers. */
@Injectable()
export class Courier {
  constructor(
    private readonly box: SecretBox,
    private readonly clock: Clock,
  ) {}

  async deliver(
    channel: rows.NotificationChannel,
    id: string,
    message: NotificationMessage,
    stopped?: AbortSignal,
  ): Promise<Outcome> {
    const open = (sealed: string | null): string | null => sealed && this.box.open(sealed, channel.id);
    const overlapping = (channel.previousSecretUntil?.getTime() ?? 0) > this.clock.now().getTime();
    const secrets = [channel.secret, overlapping ? channel.previousSecret : null].flatMap(
      (sealed) => open(sealed) ?? [],
    );
    const url = open(channel.url);
    const slack = channel.kind === 'slack';
    let answer: Answer = { fault: reason('delivery_sealed') };
    if (url !== null && (slack || secrets.length > 0)) {
      const request = slack
        ? slackRequest(message, channel.language as Locale)
        : webhookRequest(id, message, secrets);
      answer = await post(url, request, stopped);
    }
    return outcomeOf(channel.kind, answer);
  }
}

export function attemptColumns(
  { httpStatus, error }: Outcome,
  clock: Clock,
): {
  httpStatus: number | null;
  error: Prisma.InputJsonObject | typeof Prisma.DbNull;
  lastAttemptAt: Date;
} {
  return { httpStatus, error: error ? { ...error } : Prisma.DbNull, lastAttemptAt: clock.now() };
}

/** A channel that is to be tried afresh. */
export const cleanSlate = { suspended: false, failures: 0, lastError: Prisma.DbNull } as const;

export function secondsFromNow(clock: Clock, seconds: number): Date {
  return new Date(clock.now().getTime() + seconds * 1000);
}
