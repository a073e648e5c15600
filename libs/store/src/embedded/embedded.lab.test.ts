import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findPrograms, temporaryDirectory } from '@taintdeck/lab';
import { Database } from '../database';

const MiB = 1024 * 1024;
const dataDirectory = temporaryDirectory('data');
const assetsDirectory = fileURLToPath(new URL('../../../../dist', import.meta.url));
const open = () => Database.openUnmigrated({ databaseUrl: null, dataDirectory, assetsDirectory });
const run = (sql, ...values) => database.prisma.$executeRawUnsafe(sql, ...values);
let database;

beforeAll(async () => {
  database = await open();
  await run('CREATE TABLE notes (id int PRIMARY KEY, text text)');
});
afterAll(() => database?.close());

function sizeOf(folder) {
  const root = join(dataDirectory, 'postgres', folder);
  return readdirSync(root, { recursive: true }).reduce(
    (sum, name) => sum + statSync(join(root, name)).size,
    0,
  );
}

function databaseProcess() {
  const children = execFileSync('pgrep', ['-P', `${process.pid}`, '-f', database.embedded.socketDirectory]);
  return Number(children);
}

/** The files, under the database's directory, that the kernel was asked to sync meanwhile. */
async function syncedDuring(work) {
  const { strace } = await findPrograms('strace');
  const trace = join(temporaryDirectory('trace'), 'calls');
  const tracer = spawn(strace, [
    '-y',
    '-e',
    'trace=fsync,fdatasync',
    '-o',
    trace,
    '-p',
    `${databaseProcess()}`,
  ]);
  await once(tracer.stderr, 'data');
  await work();
  tracer.kill();
  await once(tracer, 'close');
  return [...readFileSync(trace, 'utf8').matchAll(/sync\(\d+<.*\/postgres\/(.*)>\) += 0/g)].map(
    ([, file]) => file,
  );
}

it('syncs the log once for each commit, and not for a read', async () => {
  const written = await syncedDuring(async () => {
    for (let id = 0; id < 20; id++) await run('INSERT INTO notes VALUES ($1)', id);
  });
  expect(written).toEqual(Array(20).fill(expect.stringMatching(/^pg_wal\//)));
  expect(await syncedDuring(() => run('SELECT * FROM notes'))).toEqual([]);
});

it('syncs tables, directories and the control file at a checkpoint', async () => {
  await run('UPDATE notes SET text = id');
  const [{ file }] = await database.prisma.$queryRaw`SELECT pg_relation_filepath('notes') AS file`;
  expect(await syncedDuring(() => run('CHECKPOINT'))).toEqual(
    expect.arrayContaining([file, 'pg_xact', 'global/pg_control']),
  );
});

it('levels off, with its log, while the same rows are written again and again', async () => {
  const before = sizeOf('base');
  for (let round = 0; round < 40; round++) {
    await run('UPDATE notes SET text = $1', randomBytes(100_000).toString('hex'));
    // Postgres otherwise publishes its counts of dead rows once a second.
    await run('SELECT pg_stat_force_next_flush()');
    await database.vacuumAndCheckpoint();
  }
  // 40 rounds write 150 MiB.
  expect(sizeOf('base') - before).toBeLessThan(25 * MiB);
  expect(sizeOf('pg_wal')).toBeLessThan(65 * MiB);
});

it('keeps what was committed when its process is killed', async () => {
  await run("INSERT INTO notes VALUES (-1, 'kept')");
  process.kill(databaseProcess(), 'SIGKILL');
  await database.embedded.crashed;
  await database.close();
  database = await open();
  expect(await database.prisma.$queryRaw`SELECT text FROM notes WHERE id = -1`).toEqual([{ text: 'kept' }]);
});
