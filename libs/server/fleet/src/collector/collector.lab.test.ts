import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  deployment,
  eventually,
  findPrograms,
  freePort,
  job,
  node,
  pod,
  runTaintdeck,
  serverToken,
  borrowControlPlane,
  startFaultProxy,
  startPostgres,
  startReceiver,
  startTaintdeck,
  temporaryDirectory,
} from '@taintdeck/lab';
import fc from 'fast-check';
import pg from 'pg';
import { oddities, oddObjects, worst } from './odd-objects.test-kit';

let plane;
let postgres;

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane(), startPostgres()]);
});

afterAll(() => Promise.all([plane?.stop(), postgres?.dispose()]));

const gpu = { key: 'dedicated', value: 'gpu', effect: 'NoSchedule' };
const batch = { key: 'tier', value: 'batch', operator: 'Equal', effect: 'NoSchedule' };

describe.each(['embedded', 'postgres'])('a cluster watched on the %s database', (database) => {
  const named = (name) => `${database}-${name}`;
  const [one, two] = [named('1'), named('2')];
  let server;
  let proxy;
  let databaseUrl;

  const changes = async (query = '') =>
    (await server.call('GET', `/changes?cluster=eu&limit=1000&${query}`)).items;
  const changesOf = async (name) => (await changes()).filter(({ subject }) => subject.name === name);
  const nodes = async (query = '') =>
    (await server.call('GET', `/nodes?cluster=eu&selector=run%3D${database}&${query}`)).items;
  const cluster = () => server.call('GET', '/clusters/eu');
  const setTaints = (name, taints) => plane.patch(`/api/v1/nodes/${name}`, { spec: { taints } });
  const create = (name, options) =>
    plane.create(node(name, { labels: { run: database, pool: 'gpu' }, ...options }));

  beforeAll(async () => {
    await create(one, { taints: [gpu] });
    await create(two);
    await plane.create(deployment(named('web'), { replicas: 0 }));
    proxy = await startFaultProxy(plane.port);
    const directory = temporaryDirectory();
    writeFileSync(join(directory, 'eu'), plane.kubeconfigFor({ server: proxy.url }));
    writeFileSync(
      join(directory, 'dead'),
      plane.kubeconfigFor({ server: `https://127.0.0.1:${await freePort()}` }),
    );
    if (database === 'postgres') databaseUrl = await postgres.createDatabase();
    server = await startTaintdeck({
      databaseUrl,
      kubeconfigs: ['eu', 'dead'].map((name) => `${name}=${join(directory, name)}`),
    });
    await server.untilLive('eu');
  });

  afterAll(async () => {
    await server?.stop();
    await proxy?.stop();
  });

  it('takes the first sync as a baseline, not as changes', async () => {
    expect(await nodes()).toMatchObject([
      { cluster: 'eu', name: one, pool: 'gpu', taints: [gpu] },
      { cluster: 'eu', name: two, pool: 'gpu', taints: [] },
    ]);
    expect((await changes()).map(({ type }) => type)).toEqual(['baseline']);
  });

  it('names a dead cluster and its cause, and does not show it as empty', async () => {
    await eventually(async () =>
      expect(await server.call('GET', '/clusters/dead')).toMatchObject({
        status: 'unreachable',
        error: { code: 'kube_connection_refused' },
      }),
    );
    expect((await server.call('GET', '/nodes')).missing).toMatchObject([{ cluster: 'dead' }]);
  });

  it("records a colleague's kubectl taint with the tool as a hint, and tells an open stream", async () => {
    const stream = await server.stream('/events');
    await plane.kubectl('taint', 'nodes', two, 'dedicated=gpu:NoSchedule');
    await eventually(() => expect(stream.events).toContainEqual({ topic: 'changes', cluster: 'eu' }));
    stream.close();
    expect(await changesOf(two)).toMatchObject([
      {
        type: 'taints',
        subject: { kind: 'Node', namespace: null, name: two },
        before: [],
        after: [gpu],
        actor: { type: 'external', name: null },
        fieldManager: 'kubectl-taint',
        planId: null,
        earliestAt: null,
      },
    ]);
  });

  it('records each of many rapid changes once and in order, and can show the state at each', async () => {
    const name = named('busy');
    await create(name);
    const values = Array.from({ length: 100 }, (_, index) => `v${index}`);
    for (const value of values) await setTaints(name, [{ ...gpu, value }]);
    const recorded = await eventually(async () => {
      const found = await changes(`node=${name}&type=taints`);
      return found.length >= values.length && found.reverse();
    });
    expect(recorded.map(({ after }) => after[0].value)).toEqual(values);
    for (const { at, after } of recorded.filter((_, index) => index % 9 === 0)) {
      expect((await nodes(`at=${at}`)).find((each) => each.name === name).taints).toEqual(after);
    }
  });

  it('records cordons, and a node that comes back without its taints', async () => {
    const name = named('reborn');
    await create(name, { taints: [gpu] });
    await plane.kubectl('cordon', name);
    await plane.remove(`/api/v1/nodes/${name}`);
    await create(name);
    await eventually(async () =>
      expect(await changesOf(name)).toMatchObject([
        { type: 'node-recreated', before: [gpu], after: [] },
        { type: 'node-removed' },
        { type: 'cordon', before: false, after: true },
        { type: 'node-added', after: [gpu] },
      ]),
    );
  });

  it("gives tolerations to the top-level workload, and keeps its children's and short Jobs' churn out", async () => {
    await plane.create(job(named('quick'), { suspend: true }));
    await plane.remove(`/apis/batch/v1/namespaces/default/jobs/${named('quick')}`);
    await plane.patch(`/apis/apps/v1/namespaces/default/deployments/${named('web')}`, {
      spec: { template: { spec: { tolerations: [batch] } } },
    });
    await eventually(async () =>
      expect((await changes()).filter(({ subject }) => subject.namespace !== null)).toMatchObject([
        {
          type: 'tolerations',
          subject: { kind: 'Deployment', name: named('web') },
          before: [],
          after: [batch],
        },
      ]),
    );
  });

  it('records a toleration added to a lone pod, however young', async () => {
    const name = named('lone');
    const { spec } = await plane.create(pod(name, { nodeSelector: { nowhere: 'true' } }));
    await plane.patch(`/api/v1/namespaces/default/pods/${name}`, {
      spec: { tolerations: [...spec.tolerations, batch] },
    });
    await eventually(async () =>
      expect(await changesOf(name)).toMatchObject([
        { type: 'tolerations', after: [...spec.tolerations, batch] },
      ]),
    );
  });

  it('keeps the last state through an outage, then marks the gap and dates what changed within it', async () => {
    await proxy.refuse();
    await eventually(async () => (await cluster()).status === 'unreachable');
    await setTaints(one, []);
    const changedAt = new Date().toISOString();
    expect((await nodes())[0]).toMatchObject({ name: one, taints: [gpu] });
    await proxy.heal();
    await server.untilLive('eu');

    const [change, ...others] = await changesOf(one);
    const [gap] = await changes('type=gap');
    expect(others).toEqual([]);
    expect(change).toMatchObject({ before: [gpu], after: [] });
    expect(gap.cause.code).toMatch(/^kube_connection/);
    for (const { earliestAt, at } of [change, gap])
      expect([earliestAt < changedAt, changedAt <= at]).toEqual([true, true]);
  });

  it('has it all after a kill -9, even before the cluster answers, and finds what changed meanwhile', async () => {
    const [historyBefore, nodesBefore, { podCount }] = [await changes(), await nodes(), await cluster()];
    await server.stop('SIGKILL');
    await proxy.refuse();
    await setTaints(one, [gpu]);
    server = await server.startAgain();
    expect(await nodes()).toEqual(nodesBefore);
    expect(await cluster()).toMatchObject({ status: expect.not.stringMatching('live'), podCount });

    await proxy.heal();
    await server.untilLive('eu');
    const [gap, found, ...rest] = await changes();
    expect(gap).toMatchObject({ type: 'gap', cause: { code: 'gap_not_running' } });
    expect(found).toMatchObject({
      subject: { name: one },
      before: [],
      after: [gpu],
      earliestAt: gap.earliestAt,
    });
    expect(rest).toEqual(historyBefore);
  });

  it('reads, keeps and writes back whatever an API server stores', async () => {
    const namespace = named('odd');
    const cases = [worst, ...fc.sample(oddities, { seed: 7, numRuns: 14 })];
    const names = cases.map((_, index) => `${namespace}-${index}`);
    const file = join(temporaryDirectory(), 'odd.json');
    writeFileSync(file, cases.map((each, index) => oddObjects(names[index], namespace, each)).join('\n'));
    await plane.kubectl('create', 'namespace', namespace);
    await plane.kubectl('create', '--validate=false', '-f', file);

    const added = async () => (await changes(`type=workload-added&namespace=${namespace}`)).length;
    const owners = new Set(cases.map(({ owner }) => `${owner.kind}/${owner.name}`));
    await eventually(async () => expect(await added()).toBe(cases.length + owners.size));
    const views = ['matrix', 'matrix/export', 'matrix/choices', ...names.map((name) => `nodes/${name}`)];
    for (const path of ['/nodes', '/findings', ...views.map((view) => `/clusters/eu/${view}`)])
      await server.call('GET', path);

    const edit = { clusters: ['eu'], kind: 'Deployment', namespace };
    const tolerations = [];
    for (const name of names) {
      const { template } = (await plane.get(`/apis/apps/v1/namespaces/${namespace}/deployments/${name}`))
        .spec;
      // The form sends the whole list, as a browser has read it.
      const change =
        tolerations.length % 2 ? { set: [...template.spec.tolerations, batch] } : { add: [batch] };
      tolerations.push({ ...edit, name, ...change });
    }
    const taints = [{ clusters: ['eu'], selector: `odd=${namespace}`, specs: ['more=yes:NoSchedule'] }];
    const { id } = await server.call('POST', '/plans', { reason: 'Test', tolerations, taints });
    await server.call('POST', `/plans/${id}/apply`);
    await eventually(async () => (await server.call('GET', `/plans/${id}`)).finishedAt);
    expect((await server.call('GET', `/plans/${id}`)).status).toBe('applied');
    for (const [index, name] of names.entries()) {
      const stored = await plane.kubectl(
        'get',
        '--raw',
        `/apis/apps/v1/namespaces/${namespace}/deployments/${name}`,
      );
      expect(stored.match(/(?<="tolerationSeconds":)-?\d+/g)).toEqual(cases[index].seconds);
      expect((await plane.get(`/api/v1/nodes/${name}`)).spec.taints).toContainEqual(
        expect.objectContaining({ timeAdded: cases[index].date }),
      );
    }

    const recorded = await changes(`namespace=${namespace}`);
    await server.stop();
    server = await server.startAgain();
    await server.untilLive('eu');
    expect(await changes(`namespace=${namespace}`)).toEqual(recorded);
    expect(await cluster()).toMatchObject({ setAside: [], unreadable: [] });
    expect(await server.call('POST', '/history/verify')).toMatchObject({ intact: true });
    await plane.kubectl('delete', 'nodes', '-l', `odd=${namespace}`, '--wait=false');
    // They bear on which label names the pools, so no later test may see them go.
    await eventually(async () => {
      const removals = (await changes('type=node-removed')).filter(({ at }) => Date.parse(at) < Date.now());
      expect(removals.map(({ subject }) => subject.name)).toEqual(expect.arrayContaining(names));
    });
  });

  if (database === 'postgres') {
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
        const get = (path) =>
          fetch(server.url + path, { headers: { authorization: `Bearer ${serverToken}` } });
        await eventually(
          async () => (await server.call('POST', `/notification-channels/${id}/test`)) && heard().length,
        );
        await fail();
        await create(name);
        try {
          const error = { code: 'not_recording', params: { cause } };
          await eventually(async () =>
            expect(await cluster()).toMatchObject({ status: 'not-recording', error }),
          );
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
      const { faketime } = await findPrograms('faketime');
      const library = execFileSync(faketime, ['-m', '-f', '+10m', 'printenv', 'LD_PRELOAD'])
        .toString()
        .trim();
      await server.stop();
      server = await server.startAgain({
        env: { LD_PRELOAD: library, FAKETIME: '+10m', DONT_FAKE_MONOTONIC: '1' },
      });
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
      const name = named('outage');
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
        expect((await changesOf(name)).map(({ after }) => after[0]?.value)).toEqual([
          'c',
          'b',
          'a',
          undefined,
        ]),
      );
    });
  }

  it('keeps the history and the past of a cluster that is removed', async () => {
    const at = new Date().toISOString();
    const [historyBefore, nodesBefore] = [await changes('type=taints'), await nodes()];
    await server.call('DELETE', '/clusters/eu');
    expect((await server.request('GET', '/nodes?cluster=eu')).status).toBe(404);
    expect(await changes('type=taints')).toEqual(historyBefore);
    expect(await nodes(`at=${at}`)).toEqual(nodesBefore);
  });
});
