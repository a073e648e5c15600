import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { startPostgres } from '@taintdeck/lab';
import pg from 'pg';
import { migrate } from '../migrations/migrate';
import { tablesOf } from './catalogue';
import { restoreBackup } from './restore-backup';
import { writeBackup } from './write-backup';

const first = {
  name: '1_first',
  sql: `CREATE TABLE owners (id serial PRIMARY KEY, note text, tags text[], data jsonb, raw bytea);
    CREATE TABLE "Items" (owner int REFERENCES owners);
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'kept'; END $$;
    CREATE TRIGGER kept BEFORE DELETE ON "Items" EXECUTE FUNCTION refuse()`,
};
const second = { name: '2_second', sql: 'ALTER TABLE owners RENAME note TO remark' };
const clients = [];
let postgres, source, file;

async function connect(url?) {
  const client = new pg.Client(url ?? (await postgres.createDatabase()));
  clients.push(client);
  await client.connect();
  return client;
}

beforeAll(async () => {
  postgres = await startPostgres();
  const url = await postgres.createDatabase();
  source = await connect(url);
  const writer = await connect(url);
  await migrate(source, [first]);
  await source.query(
    `INSERT INTO owners (note, tags, data, raw) SELECT $1, $2, 'null', '\\x00ff' FROM generate_series(1, 450)`,
    ['污点\u2028\r\n"\\', ['a,b', null]],
  );
  await source.query('INSERT INTO "Items" VALUES (450)');
  await writeBackup(source, async (stream) => {
    await writer.query('UPDATE owners SET raw = NULL');
    file = await buffer(stream);
  });
});

afterAll(async () => {
  await Promise.all(clients.map((client) => client.end()));
  await postgres?.dispose();
});

it('restores any table as of one instant, through later migrations, with its sequences, keys and triggers', async () => {
  const target = await connect();
  expect(await restoreBackup(target, [first, second], Readable.from([file]))).toMatchObject({
    rows: 451,
    migrations: 1,
  });
  expect(
    (await target.query('SELECT DISTINCT remark, tags, data::text, raw::text FROM owners')).rows,
  ).toEqual([{ remark: '污点\u2028\r\n"\\', tags: ['a,b', null], data: 'null', raw: '\\x00ff' }]);
  expect((await target.query('INSERT INTO owners DEFAULT VALUES RETURNING id')).rows).toEqual([{ id: 451 }]);
  await expect(target.query('INSERT INTO "Items" VALUES (999)')).rejects.toThrow('foreign key');
  await expect(target.query('DELETE FROM "Items"')).rejects.toThrow('kept');
});

const edited = (from, to) => Buffer.from(gunzipSync(file).toString().replace(from, to));

it.each([
  ['newer release', () => edited('1_first', '9_ninth')],
  ['checksum', () => edited('污点', '容忍')],
  ['cut short', () => edited(/\{"sha256.*/, '')],
  ['damaged', () => Buffer.concat([file.subarray(0, -8), Buffer.alloc(8)])],
  ['is empty', () => Buffer.alloc(0)],
  ['cut short', () => file.subarray(0, 20)],
  ['cut short', () => file.subarray(0, -20)],
  ['not a file that', () => Buffer.from('kind: Node')],
])('leaves the database empty when it says "%s"', async (message, bytes) => {
  const target = await connect();
  await expect(restoreBackup(target, [first], Readable.from([bytes()]))).rejects.toThrow(message);
  expect(await tablesOf(target)).toEqual([]);
});
