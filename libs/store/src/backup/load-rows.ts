import type { ClientBase } from 'pg';
import { damaged, type BackupEntry } from './backup-file';
import { foreignKeysOf, migrationLedger, sequencesOf, tablesOf, type Table } from './catalogue';

export interface Loaded {
  readonly tables: number;
  readonly rows: number;
  /** Tables that shared the schema, and that no migration makes. */
  readonly foreignTables: readonly string[];
}

const charactersAtOnce = 1024 * 1024;

/** Fills the tables that the backup's own migrations have just made. Only the catalogue's names reach a statement. */
export async function loadRows(client: ClientBase, entries: AsyncIterable<BackupEntry>): Promise<Loaded> {
  const tables = (await tablesOf(client)).filter(({ name }) => name !== migrationLedger);
  const sequences = await sequencesOf(client);
  const foreignKeys = await foreignKeysOf(client);
  for (const { drop } of foreignKeys) await client.query(drop);
  // The backup also holds whatever rows a migration or a trigger would add.
  for (const { sql } of tables)
    await client.query(`ALTER TABLE ${sql} DISABLE TRIGGER USER; DELETE FROM ${sql}`);

  const awaited = new Map(tables.map((table) => [table.name, table]));
  const foreignTables: string[] = [];
  let loader: TableLoader | undefined;
  let rows = 0;
  for await (const entry of entries) {
    if (Array.isArray(entry)) {
      await loader?.add(entry);
      if (loader) rows++;
    } else if ('table' in entry) {
      await loader?.flush();
      const table = awaited.get(entry.table);
      awaited.delete(entry.table);
      loader = table && new TableLoader(client, table, entry.columns);
      if (!table) foreignTables.push(entry.table);
    } else {
      const sequence = sequences.find(({ name }) => name === entry.sequence);
      if (sequence) await client.query('SELECT setval($1, $2)', [sequence.sql, entry.value]);
    }
  }
  await loader?.flush();
  if (awaited.size > 0) throw damaged(`it lacks the table ${[...awaited.keys()].join(', ')}`);

  for (const { sql } of tables) await client.query(`ALTER TABLE ${sql} ENABLE TRIGGER USER`);
  for (const { add } of foreignKeys) await client.query(add);
  return { tables: tables.length, rows, foreignTables };
}

class TableLoader {
  private readonly insert: string;
  private rows: string[] = [];
  private characters = 0;

  constructor(
    private readonly client: ClientBase,
    table: Table,
    names: readonly string[],
  ) {
    const columns = names.map((name) => {
      const column = table.columns.find((each) => each.name === name);
      if (!column) throw damaged(`its migrations give ${table.name} no column ${JSON.stringify(name)}`);
      return column;
    });
    this.insert = `INSERT INTO ${table.sql} (${columns.map(({ sql }) => sql).join(', ')}) OVERRIDING SYSTEM VALUE
      SELECT ${columns.map(({ type }, index) => `(value ->> ${index})::${type}`).join(', ')}
      FROM jsonb_array_elements($1::jsonb)`;
  }

  async add(row: readonly (string | null)[]): Promise<void> {
    const text = JSON.stringify(row);
    this.rows.push(text);
    if ((this.characters += text.length) >= charactersAtOnce) await this.flush();
  }

  async flush(): Promise<void> {
    if (this.rows.length > 0) await this.client.query(this.insert, [`[${this.rows.join(',')}]`]);
    this.rows = [];
    this.characters = 0;
  }
}
