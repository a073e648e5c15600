import type { Readable } from 'node:stream';
import type { ClientBase } from 'pg';
import { ranMigrations } from '../migrations/migrate';
import { StoreError } from '../faults/store-error';
import { encodeBackup, type BackupEntry } from './backup-file';
import { migrationLedger, portableSettings, sequencesOf, tablesOf, type Table } from './catalogue';

export interface BackupSummary {
  readonly createdAt: string;
  readonly tables: number;
  readonly rows: number;
}

const rowsAtOnce = 200;

/** Every table that the catalogue lists, as of one instant, however many servers are writing. */
export async function writeBackup(
  client: ClientBase,
  save: (file: Readable) => Promise<void>,
): Promise<BackupSummary> {
  await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${portableSettings}`);
  try {
    const everything = await tablesOf(client);
    const tables = everything.filter(({ name }) => name !== migrationLedger);
    if (tables.length === 0 || tables.length === everything.length)
      throw new StoreError('This database holds nothing of Taintdeck, so there is nothing to back up.');
    // A migration that starts meanwhile waits, rather than change a table that is still to be read.
    await client.query(`LOCK TABLE ${tables.map(({ sql }) => sql).join(', ')} IN ACCESS SHARE MODE`);
    const createdAt = new Date().toISOString();
    let rows = 0;

    async function* entries(): AsyncGenerator<BackupEntry[]> {
      for (const table of tables) {
        yield [{ table: table.name, columns: table.columns.map(({ name }) => name) }];
        for await (const batch of rowsOf(client, table)) {
          rows += batch.length;
          yield batch;
        }
      }
      const sequences = await sequencesOf(client);
      yield sequences.flatMap(({ name, value }) => (value === null ? [] : [{ sequence: name, value }]));
    }

    await save(encodeBackup({ createdAt, migrations: await ranMigrations(client) }, entries()));
    return { createdAt, tables: tables.length, rows };
  } finally {
    await client.query('ROLLBACK').catch(() => undefined);
  }
}

async function* rowsOf(client: ClientBase, table: Table): AsyncGenerator<(string | null)[][]> {
  const columns = table.columns.map(({ sql }) => `${sql}::text`).join(', ');
  await client.query(`DECLARE backup NO SCROLL CURSOR FOR SELECT ${columns} FROM ${table.sql}`);
  for (;;) {
    const { rows } = await client.query<(string | null)[]>({
      text: `FETCH ${rowsAtOnce} FROM backup`,
      rowMode: 'array',
    });
    if (rows.length === 0) break;
    yield rows;
  }
  await client.query('CLOSE backup');
}
