import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf, pruneHistory } from '@taintdeck/history';
import * as lab from '@taintdeck/lab';
import { Database } from '@taintdeck/store';
import { mint } from '@taintdeck/lab/people.test-kit';

const directory = lab.temporaryDirectory();
let postgres, databaseUrl, database, server;

beforeAll(async () => {
  postgres = await lab.startPostgres();
  databaseUrl = await postgres.createDatabase();
  server = await lab.startTaintdeck({ databaseUrl });
  database = await Database.openUnmigrated({
    databaseUrl,
    dataDirectory: directory,
    assetsDirectory: directory,
  });
});

afterAll(async () => {
  await Promise.all([server?.stop(), database?.close()]);
  await postgres?.dispose();
});

const sql = (text) => database.prisma.$executeRawUnsafe(text);
const tamper = (text) => sql(`DO $$ BEGIN SET LOCAL session_replication_role = replica; ${text}; END $$`);
const verify = async (name, heads = []) =>
  (await server.call('POST', `/history/verify?cluster=${name}`, { heads })).chains[0];
const upload = (name, value) =>
  server.call(
    'PUT',
    `/clusters/${name}/snapshot`,
    JSON.stringify(lab.node('n1', { taints: [`k=v${value}:NoSchedule`] })),
  );

/** A baseline and four changes. */
async function recorded(name) {
  for (let value = 1; value <= 5; value++) await upload(name, value);
  const { heads } = await server.call('GET', `/history/heads?cluster=${name}`);
  const [{ clusterId }] = heads;
  const records = await database.prisma.change.findMany({
    where: { clusterId },
    orderBy: { sequence: 'asc' },
  });
  return { heads, clusterId, records, own: `cluster_id = '${clusterId}'` };
}

describe('a chain', () => {
  it('cannot be updated, deleted or truncated', async () => {
    const { heads } = await recorded('kept');
    for (const statement of ["UPDATE changes SET reason = 'x'", 'DELETE FROM changes', 'TRUNCATE changes'])
      await expect(sql(statement)).rejects.toThrow('append-only');
    expect(await verify('kept', heads)).toMatchObject({ records: 5, headsMatched: 1, fault: null });
  });

  it.each([
    ['altered', "UPDATE changes SET actor_name = 'x' WHERE sequence = 3", 'chain_record_altered', 3],
    ['holed', 'DELETE FROM changes WHERE sequence IN (2, 4)', 'chain_record_missing', 2],
    ['cut', 'DELETE FROM changes WHERE sequence >= 4', 'chain_tail_missing', 4],
    ['overrun', 'UPDATE cluster_leases SET sequence = 4 WHERE true', 'chain_record_foreign', 5],
  ])('that is %s names the first bad record', async (name, statement, code, faultAt) => {
    const { own } = await recorded(name);
    await tamper(`${statement} AND ${own}`);
    expect(await verify(name)).toMatchObject({ faultAt, fault: { code } });
  });

  it('that was rewritten or shortened with care is caught only by an exported head', async () => {
    const { heads, own, records } = await recorded('forged');
    const hash = hashOf(records[3].hash, {
      ...records[4],
      sequence: 5,
      at: records[4].at.toJSON(),
      earliestAt: records[4].earliestAt.toJSON(),
      reason: 'x',
    });
    await tamper(`UPDATE changes SET reason = 'x', hash = '${hash}' WHERE sequence = 5 AND ${own};
      UPDATE cluster_leases SET head_hash = '${hash}' WHERE ${own}`);
    expect((await verify('forged')).fault).toBeNull();
    expect((await verify('forged', heads)).fault.code).toBe('chain_rewritten');
    await tamper(`DELETE FROM changes WHERE sequence = 5 AND ${own};
      UPDATE cluster_leases SET sequence = 4, head_hash = '${records[3].hash}' WHERE ${own}`);
    expect((await verify('forged')).fault).toBeNull();
    expect(await verify('forged', heads)).toMatchObject({
      faultAt: 5,
      fault: { code: 'chain_tail_missing' },
    });
  });

  it('is verified only by its auditors', async () => {
    const { heads } = await server.call('GET', '/history/heads?cluster=cut');
    const viewer = await mint(server, 'viewer', [{ role: 'viewer' }]);
    const auditor = await mint(server, 'auditor', [{ role: 'auditor', clusters: ['kept'] }]);
    expect((await server.request('POST', '/history/verify', {}, viewer)).status).toBe(403);
    expect((await server.call('POST', '/history/verify', { heads }, auditor)).chains).toMatchObject([
      { cluster: 'kept', fault: null },
      { cluster: 'cut', records: 0, fault: { code: 'chain_absent' } },
    ]);
  });

  it('is verified from the command line against a file of heads', async () => {
    const env = { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: lab.serverToken };
    const { stdout } = await lab.runTaintdeck(['history', 'heads', '-o', 'json'], { env });
    const check = (cluster, input) =>
      lab.runTaintdeck(['history', 'verify', '--cluster', cluster, '--heads', '-'], { env, input });
    expect(await check('kept', Buffer.from(`\ufeff${stdout}${stdout}`, 'utf16le'))).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/kept +intact +5 +Holds 1 exported head/),
    });
    expect(await check('holed', stdout)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Record 2 is missing'),
    });
    expect(await check('kept', `${stdout}{`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('line 2'),
    });
  });
});

describe('pruning', () => {
  it('keeps time travel right within the window, refuses the time before, and leaves the chain sound', async () => {
    const { clusterId, records, heads } = await recorded('pruned');
    const cutoff = new Date(records[2].at.getTime() + 1);
    const nodesAt = async (at) =>
      (await server.request('GET', `/nodes?cluster=pruned&at=${at.toISOString()}`)).body;
    expect(await pruneHistory(database, clusterId, cutoff)).toEqual({ records: 3, fault: null });
    expect((await nodesAt(cutoff)).items[0].taints[0].value).toBe('v3');
    expect((await nodesAt(records[3].at)).items[0].taints[0].value).toBe('v4');
    expect(JSON.stringify(await nodesAt(records[2].at))).toContain('history_pruned');
    expect(await database.prisma.objectVersion.count({ where: { clusterId } })).toBe(3);
    await upload('pruned', 6);
    expect(await verify('pruned', heads)).toMatchObject({
      records: 3,
      prunedThrough: 3,
      headsMatched: 1,
      fault: null,
    });
  });

  it('stops before a record that was altered', async () => {
    const { clusterId } = await verify('altered');
    expect(await pruneHistory(database, clusterId, new Date())).toMatchObject({ records: 2 });
    expect((await verify('altered')).faultAt).toBe(3);
  });
});

describe('a backup', () => {
  const file = join(directory, 'backup');
  const on = (url, ...args) => lab.runTaintdeck(args, { env: { DATABASE_URL: url } });
  const contents = async (url) => {
    const copy = await Database.openUnmigrated({
      databaseUrl: url,
      dataDirectory: directory,
      assetsDirectory: directory,
    });
    const { prisma } = copy;
    const tables = [prisma.change, prisma.objectVersion, prisma.cluster, prisma.apiToken];
    return Promise.all(tables.map((table) => table.findMany({ orderBy: { id: 'asc' } }))).finally(() =>
      copy.close(),
    );
  };

  it('moves everything from Postgres to the embedded database and back', async () => {
    const kubeconfig = {
      'current-context': 'c',
      contexts: [{ name: 'c', context: { cluster: 'c', user: 'u' } }],
      clusters: [{ name: 'c', cluster: { server: `https://127.0.0.1:${await lab.freePort()}` } }],
      users: [{ name: 'u', user: { token: 'secret' } }],
    };
    await server.call('POST', '/clusters', { name: 'pasted', kubeconfig: JSON.stringify(kubeconfig) });
    const [dataDirectory, second, target] = [
      join(directory, 'data'),
      join(directory, 'second'),
      await postgres.createDatabase(),
    ];
    expect(await on(databaseUrl, 'backup', file)).toMatchObject({ status: 0 });
    expect(await on(undefined, 'restore', file, '--data-dir', dataDirectory)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('1 stored secret cannot be opened without the secret key'),
    });
    expect(await on(undefined, 'backup', second, '--data-dir', dataDirectory)).toMatchObject({ status: 0 });
    const env = { DATABASE_URL: target, TAINTDECK_SECRET_KEY: lab.serverSecretKey };
    expect(await lab.runTaintdeck(['restore', '-'], { env, input: readFileSync(second) })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('opens every stored secret'),
    });
    expect(await contents(target)).toEqual(await contents(databaseUrl));
  }, 400_000);

  it('replaces neither a file nor a database, and restores nothing of a file that is cut short', async () => {
    expect(await on(databaseUrl, 'backup', file)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('exists'),
    });
    expect(await on(databaseUrl, 'restore', file)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('not empty'),
    });
    const [cut, target] = [join(directory, 'cut'), await postgres.createDatabase()];
    writeFileSync(cut, readFileSync(file).subarray(0, -100));
    expect(await on(target, 'restore', cut)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cut short'),
    });
    await expect(contents(target)).rejects.toThrow('does not exist');
  });
});

describe('the retention setting', () => {
  it('prunes at start, and the access log says so', async () => {
    await server.stop();
    server = await server.startAgain({ env: { TAINTDECK_RETENTION_DAYS: '0.000001' } });
    await lab.eventually(async () =>
      expect(
        (await server.call('GET', '/access-log?action=history.pruned&cluster=kept')).items,
      ).toMatchObject([{ details: { records: 5 } }]),
    );
    expect(await verify('kept')).toMatchObject({ records: 0, prunedThrough: 5, fault: null });
    expect((await server.call('GET', '/nodes?cluster=kept')).items).toHaveLength(1);
  });
});
