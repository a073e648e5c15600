import {
  borrowControlPlane,
  clockShiftedBy,
  eventually,
  node,
  runTaintdeck,
  serverToken,
  startPostgres,
  startReceiver,
  startTaintdeck,
} from '@taintdeck/lab';
import pg from 'pg';

let plane;
let postgres;
let databaseUrl;
let server;

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane({ controllers: false }), startPostgres()]);
  databaseUrl = await postgres.createDatabase();
  server = await startTaintdeck({ databaseUrl, kubeconfigs: [`eu=${plane.kubeconfigPath}`] });
  await server.untilLive('eu');
});

afterAll(async () => {
  await server?.stop();
  await Promise.all([plane?.stop(), postgres?.dispose()]);
});

const gpu = { key: 'dedicated', value: 'gpu', effect: 'NoSchedule' };

const cluster = () => server.call('GET', '/clusters/eu');
const changesOf = async (name) =>
  (await server.call('GET', '/changes?cluster=eu&limit=1000')).items.filter(
    ({ subject }) => subject.name === name,
  );
const create = (name, options) => plane.create(node(name, options));
const setTaints = (name, taints) => plane.patch(`/api/v1/nodes/${name}`, { spec: { taints } });

async function sql(text, values?) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}
const refuseChanges = (code, condition) =>
  sql(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE SQLSTATE '${code}'; END $$;
        CREATE TRIGGER refuse BEFORE INSERT ON changes FOR EACH ROW WHEN (${condition}) EXECUTE FUNCTION refuse()`);
const takeChanges = () => sql('DROP FUNCTION refuse CASCADE');

it('sets aside and names an object that the database refuses, and records the others', async () => {
  await refuseChanges('54000', "NEW.name = 'refused'");
  await Promise.all(['refused', 'taken'].map((name) => create(name)));
  await eventually(async () => {
    expect(await changesOf('taken')).toHaveLength(1);
    expect(await cluster()).toMatchObject({
      status: 'live',
      setAside: [{ kind: 'Node', name: 'refused' }],
    });
  });
  await takeChanges();
  await setTaints('refused', [gpu]);
  await eventually(async () => expect((await cluster()).setAside).toEqual([]));
});

it.each([
  ['full', () => refuseChanges('53100', 'true'), takeChanges],
  ['readOnly', () => setReadOnly('on'), () => setReadOnly('off')],
])(
  'says everywhere that nothing is recorded while the database is %s, and then catches up',
  async (cause, fail, mend) => {
    const name = `waiting-${cause.toLowerCase()}`;
    const receiver = await startReceiver();
    const heard = () => receiver.requests.map(({ body }) => JSON.parse(body).type);
    const channel = {
      name,
      kind: 'webhook',
      url: receiver.url,
      events: ['cluster.unreachable'],
      clusters: ['eu'],
    };
    const { id } = await server.call('POST', '/notification-channels', channel);
    const get = (path) => fetch(server.url + path, { headers: { authorization: `Bearer ${serverToken}` } });
    await eventually(
      async () => (await server.call('POST', `/notification-channels/${id}/test`)) && heard().length,
    );
    await fail();
    await create(name);
    try {
      const error = { code: 'not_recording', params: { cause } };
      await eventually(async () => expect(await cluster()).toMatchObject({ status: 'not-recording', error }));
      const ready = await get('/readyz');
      expect([ready.status, await ready.json()]).toMatchObject([503, error]);
      expect((await get('/readyz?exclude=recording')).status).toBe(200);
      expect(await (await get('/metrics')).text()).toMatch(/^taintdeck_recording 0$/m);
      const env = { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: serverToken };
      expect((await runTaintdeck(['history', 'list'], { env })).stderr).toContain(
        'eu: Nothing is being recorded',
      );
      await eventually(() => expect(heard()).toContain('cluster.not_recording'));
    } finally {
      await mend();
    }
    await eventually(() =>
      expect(heard()).toEqual(['channel.test', 'cluster.not_recording', 'cluster.recording']),
    );
    await server.untilLive('eu');
    await eventually(async () => expect(await changesOf(name)).toHaveLength(1));
    expect((await get('/readyz')).status).toBe(200);
    await server.call('DELETE', `/notification-channels/${id}`);
    receiver.stop();
  },
);

async function setReadOnly(value) {
  await sql(`SET default_transaction_read_only = off; COMMIT;
        ALTER DATABASE ${new URL(databaseUrl).pathname.slice(1)} SET default_transaction_read_only = ${value}`);
  await sql(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid()`);
}

it('renews its leases while requests hold every other connection', async () => {
  const lease = async () =>
    (await sql('SELECT min(expires_at) AS until FROM cluster_leases'))[0].until.getTime();
  const waiting = async () =>
    (
      await sql(
        'SELECT FROM pg_locks WHERE NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())',
      )
    ).length;
  const blocker = new pg.Client(databaseUrl);
  await blocker.connect();
  await blocker.query('BEGIN; LOCK TABLE users, api_tokens, changes');
  const requests = Array.from({ length: 15 }, (_, index) =>
    server.request('GET', '/changes', undefined, { token: `tdk_${index}`.padEnd(47, 'x') }),
  );
  try {
    await eventually(async () => (await waiting()) >= 10);
    const before = await lease();
    await eventually(async () => (await lease()) > before + 1500);
  } finally {
    await blocker.end();
    await Promise.all(requests);
  }
});

it('credits a plan with a write that was cut off only where the API server shows it', async () => {
  const cases = {
    ours: [[], [gpu], 'taintdeck'],
    theirs: [[], [gpu], 'kubectl-taint'],
    traceless: [[gpu], [], 'kubectl-taint'],
  };
  const uids = {};
  for (const [name, [taints]] of Object.entries(cases))
    uids[name] = (await create(name, { taints })).metadata.uid;
  await eventually(async () => (await changesOf('traceless')).length);
  await server.stop('SIGKILL');
  for (const [name, [before, after, manager]] of Object.entries(cases)) {
    // As release 0.1.0 stores it.
    const intent = {
      subject: { kind: 'Node', namespace: null, name },
      uid: uids[name],
      author: {
        actorType: 'user',
        actorId: 'u',
        actorName: 'on-call',
        planId: 'cut-off',
        reason: 'Test',
        approver: null,
      },
      before: { taints: before },
      after: { taints: after },
    };
    await sql(
      "INSERT INTO write_intents (id, cluster_id, intent) SELECT $1, id, $2 FROM clusters WHERE name = 'eu'",
      [name, intent],
    );
    await plane.patch(`/api/v1/nodes/${name}?fieldManager=${manager}`, { spec: { taints: after } });
  }
  server = await server.startAgain();
  await server.untilLive('eu');
  const recorded = await sql(
    `SELECT name, plan_id, details ->> 'unconfirmedPlanId' AS perhaps FROM changes
        WHERE type = 'taints' AND name = ANY($1) ORDER BY name`,
    [Object.keys(cases)],
  );
  expect(recorded.map(Object.values)).toEqual([
    ['ours', 'cut-off', null],
    ['theirs', null, null],
    ['traceless', null, 'cut-off'],
  ]);
  expect(await sql('SELECT FROM write_intents')).toEqual([]);
});

it('dates nothing in the future when its own clock is ten minutes fast', async () => {
  await server.stop();
  server = await server.startAgain({ env: await clockShiftedBy(600) });
  await server.untilLive('eu');
  await create('early');
  await eventually(async () => (await changesOf('early')).length);
  const ownTime = Date.parse((await server.request('GET', '/clusters')).headers.get('date'));
  expect(ownTime).toBeGreaterThan(Date.now() + 9 * 60_000);
  expect(
    await sql(`SELECT * FROM (
          SELECT GREATEST(at, earliest_at) FROM changes UNION ALL SELECT GREATEST(valid_from, valid_to) FROM object_versions
          UNION ALL SELECT observed_at FROM cluster_leases) dates (at) WHERE at > now() + interval '1 minute'`),
  ).toEqual([]);
  await server.stop();
  server = await server.startAgain({ env: {} });
  await server.untilLive('eu');
});

it('loses nothing and repeats nothing while Postgres is down', async () => {
  const name = 'outage';
  await create(name);
  await postgres.stop();
  expect((await fetch(`${server.url}/readyz`)).status).toBe(503);
  expect((await server.request('GET', '/nodes')).body).toMatchObject({
    status: 503,
    code: 'database_unavailable',
  });
  for (const value of ['a', 'b', 'c']) await setTaints(name, [{ ...gpu, value }]);
  await postgres.start();
  await eventually(async () =>
    expect((await changesOf(name)).map(({ after }) => after[0]?.value)).toEqual(['c', 'b', 'a', undefined]),
  );
});
