import { Injectable } from '@nestjs/common';
import { receiveAuditEvents } from '@taintdeck/contract';
import { Attributor, writesOf } from '@taintdeck/history';
import { DomainError, Handles, type Call } from '@taintdeck/platform';
import { Database, storableJson } from '@taintdeck/store';
import { z } from 'zod';
import { AuditWebhooks } from './audit-webhooks';
import { webhookTokenOf } from './webhook-kubeconfig';

/** A default batch is 400 events, each with a request and a response. */
const bodyLimit = { bytes: 64 * 1024 * 1024, label: '64 MiB' };
const insertBatch = 500;

const eventList = z.object({
  apiVersion: z.literal('audit.k8s.io/v1'),
  kind: z.literal('EventList'),
  items: z.array(z.unknown()).nullish(),
});

@Injectable()
export class AuditReceiver {
  constructor(
    private readonly database: Database,
    private readonly webhooks: AuditWebhooks,
    private readonly attributor: Attributor,
  ) {}

  /** Answers only once the writes are stored, so that the API server sends again what a crash would lose. */
  @Handles(receiveAuditEvents)
  async receive({
    params: { clusterId },
    exchange: { authorization },
    file: body,
  }: Call<typeof receiveAuditEvents>): Promise<{ events: number; writes: number }> {
    const token = webhookTokenOf(authorization);
    if (token === undefined || !(await this.webhooks.opens(clusterId, token)))
      throw new DomainError('unauthenticated', 'audit_token_invalid');
    const events = await readEvents(body);
    const writes = events.flatMap(writesOf);
    const { prisma } = this.database;
    for (let start = 0; start < writes.length; start += insertBatch) {
      await prisma.$executeRaw`
        INSERT INTO audited_writes (cluster_id, uid, outcome, audit_id, request)
        SELECT ${clusterId}, uid, outcome, request ->> 'auditId', request
        FROM jsonb_to_recordset(${storableJson(writes.slice(start, start + insertBatch))}::jsonb)
          AS write (uid text, outcome text, request jsonb)
        ON CONFLICT DO NOTHING`;
    }
    if (events.length > 0)
      await prisma.$executeRaw`UPDATE audit_webhooks SET last_event_at = now() WHERE cluster_id = ${clusterId}`;
    if (writes.length > 0) this.attributor.wake();
    return { events: events.length, writes: writes.length };
  }
}

async function readEvents(body: AsyncIterable<Uint8Array>): Promise<unknown[]> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    if ((bytes += chunk.length) > bodyLimit.bytes)
      throw new DomainError('too-large', 'body_too_large', { limit: bodyLimit.label });
    chunks.push(chunk);
  }
  try {
    return eventList.parse(JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)))).items ?? [];
  } catch {
    throw new DomainError('invalid', 'audit_events_invalid');
  }
}
