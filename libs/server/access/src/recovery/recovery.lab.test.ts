import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import {
  runTaintdeck,
  serverSecretKey,
  borrowControlPlane,
  startPostgres,
  startTaintdeck,
  temporaryDirectory,
} from '@taintdeck/lab';
import { signIn } from '@taintdeck/lab/people.test-kit';

let plane, postgres, server;

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane({ controllers: false }), startPostgres()]);
});
afterEach(() => server?.stop());
afterAll(() => Promise.all([plane?.stop(), postgres?.dispose()]));

async function startWithCluster(options?) {
  server = await startTaintdeck(options);
  await server.call('POST', '/clusters', { name: 'eu', kubeconfig: plane.kubeconfigText });
}

const connection = () => server.call('POST', '/clusters/eu/test');
const connected = { error: null, version: expect.any(String) };

it('moves Postgres to a new key, and loses nothing to a wrong one', async () => {
  const databaseUrl = await postgres.createDatabase();
  const newKey = 'a-new-secret-key-0123456789-0123456789';
  const rotate = (previous) =>
    runTaintdeck(['admin', 'rotate-key'], {
      env: {
        DATABASE_URL: databaseUrl,
        TAINTDECK_SECRET_KEY: newKey,
        TAINTDECK_PREVIOUS_SECRET_KEY: previous,
      },
    });
  await startWithCluster({ databaseUrl });

  expect(await rotate(undefined)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('TAINTDECK_PREVIOUS_SECRET_KEY'),
  });
  expect(await rotate('not-the-old-key-0123456789-0123456789')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('clusters.credentials'),
  });
  expect(await rotate(serverSecretKey)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('new key: 1.'),
  });

  await server.stop();
  server = await server.startAgain({ env: { TAINTDECK_SECRET_KEY: newKey } });
  expect(await connection()).toMatchObject(connected);
  expect((await server.call('GET', '/access-log?action=secret-key')).items[0]).toMatchObject({
    actor: { name: 'command-line' },
    details: { resealed: 1, unreadable: 0 },
  });
});

it('finishes an interrupted rotation of the embedded database, and creates an admin there', async () => {
  await startWithCluster();
  const admin = (...args) => runTaintdeck(['admin', ...args, '--data-dir', server.dataDirectory]);
  const keyFile = join(server.dataDirectory, 'secret-key');
  const oldKey = readFileSync(keyFile, 'utf8');
  expect((await admin('rotate-key')).status).not.toBe(0);
  expect(readFileSync(keyFile, 'utf8')).toBe(oldKey);
  await server.stop();

  renameSync(keyFile, `${keyFile}.previous`);
  expect(await admin('rotate-key')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('new key: 1.'),
  });
  const secondKey = readFileSync(keyFile, 'utf8');
  expect(await admin('rotate-key')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('new key: 1.'),
  });
  expect(new Set([oldKey, secondKey, readFileSync(keyFile, 'utf8')]).size).toBe(3);
  expect(existsSync(`${keyFile}.previous`)).toBe(false);
  const { stdout } = await admin('reset-password', 'rescuer', '--admin');

  server = await server.startAgain();
  expect(await connection()).toMatchObject(connected);
  expect((await signIn(server, 'rescuer', stdout.trim())).body.actor.grants).toEqual([{ role: 'admin' }]);
});

it('creates no database in a mistyped directory', async () => {
  const directory = join(temporaryDirectory(), 'mistyped');
  const result = await runTaintdeck(['admin', 'rotate-key', '--data-dir', directory]);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('There is no database') });
  expect(existsSync(directory)).toBe(false);
});
