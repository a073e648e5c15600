import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  clockShiftedBy,
  runTaintdeck,
  startPostgres,
  startTaintdeck,
  temporaryDirectory,
} from '@taintdeck/lab';
import { signIn } from '@taintdeck/lab/people.test-kit';
import pg from 'pg';

// `format-1` was written by commit 4d5e5a2. `npm run fixture:database` adds another.
const fixtures = fileURLToPath(new URL('fixtures', import.meta.url));
let server;

afterEach(() => server?.stop());

/** The server adds a gap for the time that it was away. */
const lasting = (items) => items.filter(({ type }) => type !== 'gap');

describe.each(readdirSync(fixtures))('%s', (format) => {
  const file = (name) => join(fixtures, format, name);
  const { user, heads, replies } = JSON.parse(readFileSync(file('expected.json'), 'utf8'));
  const dataDirectory = temporaryDirectory('data');
  let postgres;
  let soonAfter;

  beforeAll(async () => {
    execFileSync('tar', ['-xzf', file('data-directory.tar.gz'), '-C', dataDirectory]);
    // Mutes and tokens expire, so each fixture is opened ten minutes after its last change.
    soonAfter = await clockShiftedBy((Date.parse(replies['/changes'][0].at) - Date.now()) / 1000 + 600);
    postgres = await startPostgres(soonAfter);
  });
  afterAll(() => postgres?.dispose());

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
      if (Array.isArray(expected)) expect(lasting(reply.items)).toMatchObject(lasting(expected));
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
    server = await startTaintdeck({ dataDirectory, env: soonAfter });
    await expectWhole();
  });

  async function restored() {
    const databaseUrl = await postgres.createDatabase();
    const secretKey = readFileSync(join(dataDirectory, 'secret-key'), 'utf8').trim();
    const env = { ...soonAfter, DATABASE_URL: databaseUrl, TAINTDECK_SECRET_KEY: secretKey };
    expect(await runTaintdeck(['restore', file('taintdeck.backup')], { env })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('opens every stored secret'),
    });
    return { databaseUrl, env };
  }

  /** For what the fixture lacks: `alter` makes it of rows as the release stored them. Gives the plans. */
  async function migratedAgain(migration, alter) {
    const options = await restored();
    const client = new pg.Client(options.databaseUrl);
    await client.connect();
    await alter(client, async (id, fields) => {
      const { rows } = await client.query('SELECT preview FROM plan_parts WHERE plan_id = $1', [id]);
      const changed = JSON.stringify({ ...JSON.parse(rows[0].preview), ...fields });
      await client.query('UPDATE plan_parts SET preview = $2 WHERE plan_id = $1', [id, changed]);
    });
    await client.query('DELETE FROM _prisma_migrations WHERE migration_name LIKE $1', [`%${migration}`]);
    await client.end();
    server = await startTaintdeck(options);
    return new Map((await server.call('GET', '/plans')).items.map((plan) => [plan.id, plan]));
  }

  it('restores its backup into Postgres whole, and verifies it', async () => {
    server = await startTaintdeck(await restored());
    await expectWhole();
  });

  it('marks a plan whose preview has blockers as blocked', async () => {
    let blocked, ready;
    const plans = await migratedAgain('blocked_plans', async (client, addToPreview) => {
      const waiting = `UPDATE plans SET status = 'planned', expires_at = NULL, finished_at = NULL, approval = NULL
        WHERE id IN (SELECT id FROM plans WHERE origin = 'edit' ORDER BY id LIMIT 2) RETURNING id`;
      [blocked, ready] = (await client.query(waiting)).rows.map(({ id }) => id);
      const blockers = [
        { subject: null, reason: { code: 'kube_forbidden', params: { name: '\0 \\u \ud800' } } },
      ];
      await addToPreview(blocked, { blockers });
      await addToPreview(ready, { drain: { blockers } });
    });
    expect([blocked, ready].map((id) => plans.get(id).state)).toEqual(['blocked', 'planned']);
  });

  it.each([
    ['revert_keeps_later_edit', 'partly_reverted'],
    ['revert_target_gone', 'reverted'],
  ])('takes a revert that warned of %s to leave its source %s', async (code, state) => {
    let source;
    const plans = await migratedAgain('partial_reversals', async (client, addToPreview) => {
      const edits = await client.query(
        `SELECT id FROM plans WHERE origin = 'edit' ORDER BY created_at LIMIT 2`,
      );
      source = edits.rows[0].id;
      const revert = edits.rows[1].id;
      await client.query(
        `UPDATE plans SET origin = 'revert', status = 'applied', source_plan_id = $1, created_at = now() WHERE id = $2`,
        [source, revert],
      );
      await addToPreview(revert, { warnings: [{ reason: { code, params: {} } }] });
      await client.query('ALTER TABLE plans DROP COLUMN leaves_some');
    });
    expect(plans.get(source).state).toBe(state);
  });
});
