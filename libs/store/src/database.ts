import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { PrismaPg } from '@prisma/adapter-pg';
import type pg from 'pg';
import { restoreBackup, type RestoreSummary } from './backup/restore-backup';
import { writeBackup, type BackupSummary } from './backup/write-backup';
import { startEmbedded, type EmbeddedDatabase } from './embedded/start-embedded';
import { vacuumAndCheckpoint } from './embedded/upkeep';
import { PrismaClient, type Prisma } from './generated/client';
import { migrate, readMigrations, type Migration } from './migrations/migrate';
import { createLeasePool, createPool, liftUseLimit, useLimitMs } from './pool';
import { StoreError } from './faults/store-error';

export interface DatabaseLocation {
  /** Postgres. Without it, the embedded database in `dataDirectory`. */
  readonly databaseUrl: string | null;
  readonly dataDirectory: string;
  /** Holds `migrations/` and `embedded-database.mjs`. */
  readonly assetsDirectory: string;
}

export type Transaction = Prisma.TransactionClient;

/**
 * The embedded database has one connection. So inside a transaction use only the client that it gives you,
 * keep it short, and wait for nothing but the database.
 */
export class Database {
  readonly prisma: PrismaClient;
  /** A connection that no request can occupy. The embedded database has none to spare, and gives `prisma`. */
  readonly forLeases: PrismaClient;

  private constructor(
    private readonly pool: pg.Pool,
    private readonly leasePool: pg.Pool | null,
    readonly embedded: EmbeddedDatabase | null,
    private readonly assetsDirectory: string,
  ) {
    this.prisma = clientOf(pool);
    this.forLeases = leasePool ? clientOf(leasePool) : this.prisma;
  }

  static async open(location: DatabaseLocation): Promise<Database> {
    const database = await Database.openUnmigrated(location);
    try {
      await database.withConnection(async (client) => migrate(client, await database.migrations()));
      return database;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  /** For `backUp`, which must leave an older release's database as it is, and for `restore`. */
  static async openUnmigrated({
    databaseUrl,
    dataDirectory,
    assetsDirectory,
  }: DatabaseLocation): Promise<Database> {
    const embedded =
      databaseUrl === null
        ? await startEmbedded(join(assetsDirectory, 'embedded-database.mjs'), dataDirectory)
        : null;
    const leasePool = databaseUrl === null ? null : createLeasePool(databaseUrl);
    return new Database(createPool(databaseUrl, embedded), leasePool, embedded, assetsDirectory);
  }

  /** Call every few seconds on the embedded database. */
  vacuumAndCheckpoint(): Promise<void> {
    return vacuumAndCheckpoint(this.pool);
  }

  backUp(save: (file: Readable) => Promise<void>): Promise<BackupSummary> {
    return this.withConnection((client) => writeBackup(client, save));
  }

  restore(file: AsyncIterable<Uint8Array>): Promise<RestoreSummary> {
    return this.withConnection(async (client) => restoreBackup(client, await this.migrations(), file));
  }

  async close(): Promise<void> {
    await this.prisma.$disconnect();
    await Promise.all([this.pool.end(), this.leasePool?.end()]);
    await this.embedded?.stop();
  }

  private migrations(): Promise<Migration[]> {
    return readMigrations(join(this.assetsDirectory, 'migrations'));
  }

  /** For work that may take any time. */
  private async withConnection<Result>(work: (client: pg.ClientBase) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect().catch((error: unknown) => {
      const { message, code = 'no answer' } = error as NodeJS.ErrnoException;
      throw new StoreError(`The database cannot be reached: ${message || code}. Check DATABASE_URL.`);
    });
    liftUseLimit(client);
    try {
      return await work(client);
    } finally {
      client.release();
    }
  }
}

function clientOf(pool: pg.Pool): PrismaClient {
  return new PrismaClient({
    adapter: new PrismaPg(pool),
    transactionOptions: { maxWait: 30_000, timeout: useLimitMs },
    errorFormat: 'minimal',
  });
}
