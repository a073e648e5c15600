import { Injectable } from '@nestjs/common';
import {
  exportAccessLog,
  listAccessLog,
  type AccessEntry,
  type AccessLogFilter,
  type Page,
} from '@taintdeck/contract';
import {
  decodeCursor,
  encodeCursor,
  exportFile,
  Handles,
  type Actor,
  type Call,
  type Columns,
  type Download,
} from '@taintdeck/platform';
import { Database, type Prisma } from '@taintdeck/store';
import { z } from 'zod';
import { AccessLog } from './access-log';
import { isUserName } from './is-user-name';
import { seesDetails, visibleEntries } from './visible-entries';

type Where = Prisma.AccessEntryWhereInput;

const exportBatch = 1000;

const columns: Columns<AccessEntry> = {
  id: ({ id }) => id,
  at: ({ at }) => at,
  actorType: ({ actor }) => actor.type,
  actor: ({ actor }) => actor.name,
  action: ({ action }) => action,
  target: ({ target }) => target,
  cluster: ({ cluster }) => cluster,
  namespace: ({ namespace }) => namespace,
  outcome: ({ outcome }) => outcome,
  address: ({ address }) => address,
  details: ({ details }) => details,
  actorOwner: ({ actor }) => actor.owner,
};

@Injectable()
export class AccessLogReader {
  constructor(
    private readonly database: Database,
    private readonly accessLog: AccessLog,
  ) {}

  @Handles(listAccessLog)
  async list({
    actor,
    params: { limit, cursor, ...filter },
  }: Call<typeof listAccessLog>): Promise<Page<AccessEntry>> {
    const before = cursor === undefined ? undefined : decodeCursor(cursor, z.string().regex(/^\d{1,18}$/));
    const entries = await this.read(actor, await this.whereOf(actor, filter), before, limit + 1);
    const items = entries.slice(0, limit);
    return { items, nextCursor: entries.length > limit ? encodeCursor(items.at(-1)?.id) : null };
  }

  @Handles(exportAccessLog)
  async export({ actor, params: { format, ...filter } }: Call<typeof exportAccessLog>): Promise<Download> {
    const where = await this.whereOf(actor, filter);
    await this.accessLog.record(actor, { action: 'access-log.exported', details: { format, filter } });
    return exportFile({ name: 'access-log', format, columns, batches: this.batches(actor, where) });
  }

  private async *batches(actor: Actor, where: Where): AsyncGenerator<AccessEntry[]> {
    let batch: AccessEntry[] = [];
    do {
      batch = await this.read(actor, where, batch.at(-1)?.id, exportBatch);
      yield batch;
    } while (batch.length === exportBatch);
  }

  private async whereOf(actor: Actor, filter: AccessLogFilter): Promise<Where> {
    const { prisma } = this.database;
    const meansUser = filter.actor !== undefined && (await isUserName(prisma, filter.actor));
    const actorType = filter.actorType ?? (meansUser ? { not: 'token' } : undefined);
    return { AND: [await visibleEntries(prisma, actor), matching(filter), { actorType }] };
  }

  private async read(
    actor: Actor,
    where: Where,
    before: string | undefined,
    take: number,
  ): Promise<AccessEntry[]> {
    const rows = await this.database.prisma.accessEntry.findMany({
      where: { ...where, id: before === undefined ? undefined : { lt: BigInt(before) } },
      orderBy: { id: 'desc' },
      take,
    });
    return rows.map(({ id, at, actorType, actorId, actorName, actorOwner, details, ...rest }) => ({
      id: String(id),
      at: at.toISOString(),
      actor: { type: actorType, id: actorId, name: actorName, owner: actorOwner ?? undefined },
      ...rest,
      details: seesDetails(actor, rest) ? (details as Record<string, unknown>) : null,
    }));
  }
}

function matching({
  cluster,
  clusters = [],
  actor,
  action,
  outcome,
  search,
  since,
  until,
}: AccessLogFilter): Where {
  const names = cluster === undefined ? [...clusters] : [cluster, ...clusters];
  const text = { contains: literally(search ?? ''), mode: 'insensitive' } as const;
  return {
    cluster: names.length > 0 ? { in: names } : undefined,
    actorName: actor,
    action: action ? { startsWith: literally(action) } : undefined,
    outcome,
    at: { gte: since && new Date(since), lte: until && new Date(until) },
    // Never the details, or a search could spell out what they hide.
    OR: search
      ? [{ actorName: text }, { actorOwner: text }, { action: text }, { target: text }, { address: text }]
      : undefined,
  };
}

/** Prisma passes text to LIKE as it is. */
function literally(text: string): string {
  return text.replace(/[\\%_]/g, '\\$&');
}
