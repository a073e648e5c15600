import {
  borrowControlPlane,
  eventually,
  runTaintdeck,
  serverToken,
  startPostgres,
  startTaintdeck,
} from '@taintdeck/lab';
import pg from 'pg';

let postgres, server, database, replies, plans;

const eu = 'sample-prod-eu';
const get = (path, options) => server.call('GET', path, undefined, options);
const refusalOf = async (...request) => {
  const { status, text } = await server.request(...request);
  return `${status} ${JSON.parse(text).code}`;
};
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const rowsIn = async (table) => (await database.query(`SELECT count(*)::int FROM ${table}`)).rows[0].count;
const cli = async (line) => {
  const env = { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: serverToken };
  return (await runTaintdeck(line.split(' '), { env })).stdout;
};
const planGauges = async () => {
  const scrape = await fetch(`${server.url}/metrics`, {
    headers: { authorization: `Bearer ${serverToken}` },
  });
  return (await scrape.text()).match(/^taintdeck_plans\{.*/gm).filter((line) => !line.endsWith(' 0'));
};
const upload = (name) =>
  server.call(
    'PUT',
    `/clusters/${name}/snapshot`,
    '{"apiVersion":"v1","kind":"Node","metadata":{"name":"a"}}',
  );

beforeAll(async () => {
  postgres = await startPostgres();
  const databaseUrl = await postgres.createDatabase();
  server = await startTaintdeck({ databaseUrl });
  database = new pg.Client(databaseUrl);
  await database.connect();
  replies = await Promise.all([1, 2].map(() => server.call('POST', '/sample-fleet')));
  plans = (await get('/plans')).items;
});

afterAll(async () => {
  await database?.end();
  await server?.stop();
  await postgres?.dispose();
});

describe('the week of the sample fleet', () => {
  it('leads to the present, with nothing left over for the import to record', async () => {
    const { items } = await get('/changes?limit=1000');
    expect(items.filter(({ at }) => at > daysAgo(11 / 1440))).toEqual([]);
    for (const cluster of [eu, 'sample-prod-us', 'sample-staging']) {
      const last = items.find((change) => change.cluster === cluster);
      expect((await get(`/history/compare?left=${cluster}&leftAt=${last.at}`)).items).toEqual([]);
    }
  });

  it('can be travelled through, and compared', async () => {
    const [outage] = (await get('/changes?key=driver-upgrade&source=external')).items;
    expect(outage).toMatchObject({ actor: { type: 'external', name: 'sample-ml-admin' } });
    const { items } = await get(`/nodes?cluster=${eu}&pool=gpu&at=${outage.at}`);
    expect(items.map(({ taints }) => taints.map(({ key }) => key).sort())).toEqual(
      Array(6).fill(['driver-upgrade', 'nvidia.com/gpu']),
    );
    const changed = (await get(`/history/compare?left=${eu}&leftAt=${daysAgo(6.9)}`)).items;
    expect(
      changed.filter(({ subject }) => subject.kind === 'Node').map(({ subject }) => subject.name),
    ).toEqual([1, 2, 3, 4, 5].map((number) => `eu-gpu-0${number}`));
  });

  it('folds the nodes that an autoscaler made and removed', async () => {
    const { items } = await get(`/history/entries?cluster=${eu}&pool=spot`);
    expect(new Set(items.map(({ fold }) => fold))).toEqual(new Set(['autoscaling']));
  });

  it('has plans that open whole, and is loaded once for two requests', async () => {
    for (const { items } of replies) expect(items.map(({ nodeCount }) => nodeCount)).toEqual([36, 27, 13]);
    const opened = await Promise.all(plans.map(({ id }) => get(`/plans/${id}`)));
    expect(opened).toHaveLength(11);
    const maintenance = opened.find(({ rolling }) => rolling);
    expect(maintenance).toMatchObject({ status: 'applied', progress: { applied: 6 } });
    expect(maintenance.evicted.count).toBeGreaterThan(0);
  });

  it('is marked as made up in REST, GraphQL and the command line', async () => {
    const changes = (await get('/changes?limit=1000')).items;
    expect(new Set([...plans, ...changes].map(({ sample }) => sample))).toEqual(new Set([true]));
    const { data } = await server.graphql(
      '{ plans(limit: 1) { items { sample } } changes(limit: 1) { items { sample } } }',
    );
    const marked = { items: [{ sample: true }] };
    expect(data).toEqual({ plans: marked, changes: marked });
    for (const line of ['plans list', 'history']) {
      const rows = (await cli(line)).split('\n').filter((row) => row.includes('sample-'));
      expect(rows).not.toEqual([]);
      expect(rows.filter((row) => !row.includes('made up'))).toEqual([]);
    }
    expect(await cli(`plans show ${plans[0].id}`)).toContain('made up');
  });

  it('takes no action, and says what to do instead', async () => {
    const waiting = plans.find(({ status }) => status === 'awaiting_approval');
    for (const action of ['apply', 'approve', 'reject', 'cancel', 'refresh', 'revert'])
      expect(await refusalOf('POST', `/plans/${waiting.id}/${action}`, {})).toBe('403 plan_is_sample');
    expect(await refusalOf('POST', `/plans/${waiting.id}/break-glass`, { reason: 'To try it' })).toBe(
      '403 plan_is_sample',
    );
    const { actions, state } = await get(`/plans/${waiting.id}`);
    expect([waiting.state, state]).toEqual(['awaiting_approval', 'awaiting_approval']);
    expect(actions).not.toEqual([]);
    for (const { refusal } of actions) expect(refusal.message).toContain('connect a cluster');
    const taints = [{ clusters: [eu], pool: 'spot', specs: ['a=b:NoSchedule'] }];
    expect(await refusalOf('POST', '/plans', { reason: 'Mine', taints })).toBe('409 cluster_is_sample');
    const [outage] = (await get('/changes?key=driver-upgrade&source=external&node=eu-gpu-01')).items;
    expect(await refusalOf('POST', `/changes/${outage.id}/undo`, {})).toBe('409 cluster_is_sample');
  });

  it('is no evidence, and asks nothing of anybody', async () => {
    expect((await get('/plans?awaitingMyApproval=true')).items).toEqual([]);
    expect(await refusalOf('GET', '/changes/export?format=csv')).toBe('409 sample_not_exported');
    await upload('files');
    const exported = (await server.request('GET', '/changes/export?format=jsonl')).text;
    expect(exported.trim().split('\n').map(JSON.parse)).toMatchObject([{ cluster: 'files', sample: false }]);
    const clustersOf = (list) => list.map(({ cluster }) => cluster);
    expect(clustersOf((await get('/history/heads')).heads)).toEqual(['files']);
    expect(clustersOf((await server.call('POST', '/history/verify', {})).chains)).toEqual(['files']);
    expect(await planGauges()).toEqual([]);
    const logged = await database.query(
      `SELECT FROM access_log WHERE actor_name LIKE 'sample-%' OR action LIKE 'plan.%' AND outcome = 'done'`,
    );
    expect([logged.rowCount, await rowsIn('users'), await rowsIn('approval_rules')]).toEqual([0, 0, 0]);
  });

  it('is not inherited by an upload that takes a name', async () => {
    await upload(eu);
    expect((await get(`/plans?cluster=${eu}`)).items).toEqual([]);
    expect((await get(`/changes?cluster=${eu}`)).items).toMatchObject([{ type: 'baseline', sample: false }]);
    const { id } = plans.find(({ clusters }) => clusters.includes(eu));
    expect(await refusalOf('GET', `/plans/${id}`)).toBe('404 plan_not_found');
  });

  it('is deleted with the sample', async () => {
    await server.call('DELETE', '/sample-fleet');
    // Each of the two uploads has its baseline, and its node.
    for (const [table, rows] of Object.entries({ plans: 0, plan_steps: 0, changes: 2, object_versions: 2 }))
      expect([table, await rowsIn(table)]).toEqual([table, rows]);
  });
});

describe('a real plan that names a sample cluster, and has nothing to do there', () => {
  let plane;

  beforeAll(async () => {
    plane = await borrowControlPlane({ controllers: false });
  });

  afterAll(() => plane?.stop());

  it('is counted, and outlives the sample with its expiry', async () => {
    await plane.create({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'real' } });
    await server.call('POST', '/clusters', { name: 'lab', kubeconfig: plane.kubeconfigFor({}) });
    await server.untilLive('lab');
    await server.call('DELETE', `/clusters/${eu}`);
    await server.call('POST', '/sample-fleet');
    const { id } = await server.call('POST', '/plans', {
      reason: 'Mine',
      taints: [{ clusters: ['lab', eu], nodes: ['real'], specs: ['a=b:NoSchedule'] }],
      expiresAt: daysAgo(-1),
    });
    expect((await database.query('SELECT FROM plan_parts WHERE plan_id = $1', [id])).rowCount).toBe(2);
    await server.call('POST', `/plans/${id}/apply`, {});
    await eventually(async () => (await get(`/plans/${id}`)).status === 'applied');
    const counted = await planGauges();

    await server.call('DELETE', '/sample-fleet');
    const kept = await database.query('SELECT id, expiry_status FROM plans');
    expect(kept.rows).toEqual([{ id, expiry_status: 'scheduled' }]);
    expect(counted).toEqual(['taintdeck_plans{status="applied"} 1']);
    expect((await server.call('POST', `/plans/${id}/revert`, {})).status).toBe('planned');
  });
});
