import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runTaintdeck, startPostgres, startTaintdeck, temporaryDirectory } from '@taintdeck/lab';
import { signIn } from '@taintdeck/lab/people.test-kit';
import pg from 'pg';

// `format-1` was written by commit 4d5e5a2. `npm run fixture:database` adds another.
const fixtures = fileURLToPath(new URL('fixtures', import.meta.url));
let postgres;
let server;

beforeAll(async () => {
  postgres = await startPostgres();
});
afterEach(() => server?.stop());
afterAll(() => postgres?.dispose());

/** A token expires as the fixture ages, and the server adds a gap for the time that it was away. */
const lasting = (path, items) =>
  path === '/tokens'
    ? items.map(({ status: _status, ...token }) => token)
    : items.filter(({ type }) => type !== 'gap');

describe.each(readdirSync(fixtures))('%s', (format) => {
  const file = (name) => join(fixtures, format, name);
  const { user, heads, replies } = JSON.parse(readFileSync(file('expected.json'), 'utf8'));
  const dataDirectory = temporaryDirectory('data');
  beforeAll(() => void execFileSync('tar', ['-xzf', file('data-directory.tar.gz'), '-C', dataDirectory]));

  /** What the release kept by name alone has its author, its type and its owner. */
  async function expectPeople() {
    const list = async (path) => (await server.call('GET', path)).items;
    const admin = { type: 'token', name: 'admin-token' };
    const pipeline = { type: 'token', name: 'pipeline', owner: 'admin-token' };
    const approved = (await list('/changes')).filter(({ approver }) => approver !== null);
    expect(approved).toMatchObject([0, 1].map(() => ({ author: pipeline, actor: admin, approvedBy: admin })));
    expect((await server.call('GET', `/plans/${approved[0].planId}`)).author).toEqual(pipeline);
    expect((await list('/tokens'))[0].creator).toEqual(admin);
    expect((await list('/pool-rules'))[0].updater).toEqual(admin);
    expect((await list('/findings?show=muted'))[0].mute.actor).toEqual(admin);
    expect((await server.call('GET', '/clusters/eu/audit-webhook')).issuer).toEqual(admin);
    const [{ id, firstSeenAt }] = await list('/findings?show=muted');
    expect(await list(`/finding-history?findingId=${id}`)).toMatchObject([
      { openedAt: firstSeenAt, endedAt: null, mutes: [{ actor: admin }] },
    ]);
    const report = await server.call('GET', '/report?from=2020-01-01');
    expect(report.rules.map(({ name }) => name)).toEqual((await list('/pool-rules')).map(({ name }) => name));
    expect(report.decisions).toMatchObject([{ actor: admin, author: pipeline }]);
    expect(report.changesByPerson).toContainEqual(
      expect.objectContaining({ actor: admin, author: pipeline }),
    );
  }

  async function expectWhole() {
    for (const [path, expected] of Object.entries(replies)) {
      const reply = await server.call('GET', path);
      if (Array.isArray(expected)) expect(lasting(path, reply.items)).toMatchObject(lasting(path, expected));
      else expect(reply).toMatchObject(expected);
    }
    expect(await server.call('POST', '/history/verify', heads)).toMatchObject({
      intact: true,
      chains: heads.heads.map(({ cluster }) => ({ cluster, headsMatched: 1 })),
    });
    await expectPeople();
    expect((await signIn(server, user.name, user.password)).status).toBeLessThan(300);
  }

  it('opens its data directory whole, and verifies it', async () => {
    server = await startTaintdeck({ dataDirectory });
    await expectWhole();
  });

  it('restores its backup into Postgres whole, and verifies it', async () => {
    const databaseUrl = await postgres.createDatabase();
    const secretKey = readFileSync(join(dataDirectory, 'secret-key'), 'utf8').trim();
    const env = { DATABASE_URL: databaseUrl, TAINTDECK_SECRET_KEY: secretKey };
    expect(await runTaintdeck(['restore', file('taintdeck.backup')], { env })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('opens every stored secret'),
    });
    server = await startTaintdeck({ databaseUrl, env });
    await expectWhole();

    // The fixture has no blocked plan, so one is made of a plan as the release stored it, and migrated again.
    await server.stop();
    const client = new pg.Client(databaseUrl);
    await client.connect();
    const waiting = `UPDATE plans SET status = 'planned', expires_at = NULL, finished_at = NULL, approval = NULL
      WHERE id IN (SELECT id FROM plans WHERE origin = 'edit' ORDER BY id LIMIT 2) RETURNING id`;
    const [blocked, ready] = (await client.query(waiting)).rows.map(({ id }) => id);
    const blockers = [
      { subject: null, reason: { code: 'kube_forbidden', params: { name: '\0 \\u \ud800' } } },
    ];
    for (const [id, fields] of [
      [blocked, { blockers }],
      [ready, { drain: { blockers } }],
    ]) {
      const [{ preview }] = (await client.query('SELECT preview FROM plan_parts WHERE plan_id = $1', [id]))
        .rows;
      const changed = JSON.stringify({ ...JSON.parse(preview), ...fields });
      await client.query('UPDATE plan_parts SET preview = $2 WHERE plan_id = $1', [id, changed]);
    }
    await client.query(`DELETE FROM _prisma_migrations WHERE migration_name LIKE '%blocked_plans'`);
    await client.end();
    server = await startTaintdeck({ databaseUrl, env });
    const { items } = await server.call('GET', '/plans');
    expect([blocked, ready].map((id) => items.find((plan) => plan.id === id).state)).toEqual([
      'blocked',
      'planned',
    ]);
  });
});
