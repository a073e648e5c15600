import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runTaintdeck, serverSecretKey, startPostgres, startTaintdeck } from '@taintdeck/lab';
import { signIn } from '@taintdeck/lab/people.test-kit';

// `npm run fixture:database` adds the present release's.
const directory = fileURLToPath(new URL('released', import.meta.url));
const releases = readdirSync(directory).flatMap((name) => /^(.*)\.backup$/.exec(name)?.[1] ?? []);
let postgres;
let server;

beforeAll(async () => {
  postgres = await startPostgres();
});
afterEach(() => server?.stop());
afterAll(() => postgres?.dispose());

/** A token expires as the fixture ages, and the restored server adds a gap for the time that it was away. */
const lasting = (path, items) =>
  path === '/tokens'
    ? items.map(({ status: _status, ...token }) => token)
    : items.filter(({ type }) => type !== 'gap');

it.each(releases)('opens the database of release %s whole, and verifies it', async (release) => {
  const { user, heads, replies } = JSON.parse(readFileSync(join(directory, `${release}.expected`), 'utf8'));
  const databaseUrl = await postgres.createDatabase();
  const env = { DATABASE_URL: databaseUrl, TAINTDECK_SECRET_KEY: serverSecretKey };
  expect(await runTaintdeck(['restore', join(directory, `${release}.backup`)], { env })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('opens every stored secret'),
  });

  server = await startTaintdeck({ databaseUrl });
  for (const [path, expected] of Object.entries(replies)) {
    const reply = await server.call('GET', path);
    if (Array.isArray(expected)) expect(lasting(path, reply.items)).toMatchObject(lasting(path, expected));
    else expect(reply).toMatchObject(expected);
  }
  expect(await server.call('POST', '/history/verify', heads)).toMatchObject({
    intact: true,
    chains: heads.heads.map(({ cluster }) => ({ cluster, headsMatched: 1 })),
  });
  expect((await signIn(server, user.name, user.password)).status).toBeLessThan(300);
});
