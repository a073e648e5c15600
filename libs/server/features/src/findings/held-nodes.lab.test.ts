import { budget, daemonSet, deployment, eventually, namespace, node, startKubelets } from '@taintdeck/lab';
import pg from 'pg';
import { briefly, startFleet } from './findings.test-kit';

let fleet;
let kubelets;
let database;
const call = (...request) => fleet.server.call(...request);

beforeAll(async () => {
  fleet = await startFleet({}, true);
  kubelets = startKubelets(fleet.plane);
  await fleet.connect();
  database = new pg.Client(fleet.databaseUrl);
  await database.connect();
  // Reading the API now and then would miss a finding that comes and goes.
  await database.query(`
    CREATE TABLE raised (rule text, name text);
    CREATE FUNCTION note_raised() RETURNS trigger LANGUAGE plpgsql AS
      'BEGIN INSERT INTO raised VALUES (NEW.rule, NEW.name); RETURN NEW; END';
    CREATE TRIGGER note_raised AFTER INSERT ON findings FOR EACH ROW EXECUTE FUNCTION note_raised()`);
});

afterAll(async () => {
  await Promise.all([kubelets?.stop(), database?.end()]);
  await fleet?.stop();
});

const isOf = (pool) => (text) => text.split(' ')[1].startsWith(pool);
const open = async (pool) => briefly(await fleet.findings('cluster=eu')).filter(isOf(pool));
const get = (id) => call('GET', `/plans/${id}`);
const until = (id, expected) => eventually(async () => expect(await get(id)).toMatchObject(expected));

/** Every finding that the pool has had, up to a scan of the cluster as it is now. */
async function everRaised(pool) {
  const name = `probe-${crypto.randomUUID()}`;
  await fleet.plane.create(deployment(name, { nodeSelector: { pool: 'none' } }));
  await eventually(async () => (await fleet.findings(`cluster=eu&name=${name}`)).length > 0);
  const { rows } = await database.query(`SELECT DISTINCT rule || ' ' || name AS text FROM raised ORDER BY 1`);
  return rows.map(({ text }) => text).filter(isOf(pool));
}

/** Three nodes with a daemon, and a workload that only the first takes. With `guarded`, a budget keeps its pod there. */
async function createPool(pool, guarded) {
  const placed = { namespace: pool, nodeSelector: { pool } };
  for (const object of [
    namespace(pool),
    ...[1, 2, 3].map((index) => node(`${pool}-${index}`, { labels: { pool } })),
    daemonSet(`${pool}-logs`, placed),
    deployment(`${pool}-db`, { ...placed, nodeSelector: { 'kubernetes.io/hostname': `${pool}-1` } }),
    ...(guarded ? [budget(`${pool}-db`, placed)] : []),
  ])
    await fleet.plane.create(object);
  await eventually(async () => {
    const { items } = await fleet.plane.get(`/api/v1/namespaces/${pool}/pods`);
    expect(items.filter(({ status }) => status.phase === 'Running')).toHaveLength(4);
  });
  await call('POST', '/pool-rules', { name: pool, selector: `pool=${pool}`, never: 'patch' });
  await eventually(async () => expect(await open(pool)).toEqual([]));
  await database.query('DELETE FROM raised');
}

async function start(nodes, edit, fields) {
  const taints = [{ clusters: ['eu'], nodes, ...edit }];
  const { id } = await call('POST', '/plans', { reason: 'Patch', taints, ...fields });
  await call('POST', `/plans/${id}/apply`);
  return id;
}

it("raises nothing for a drain's holding taint, until the drain stops and leaves it behind", async () => {
  await createPool('drained', true);
  const id = await start(['drained-1'], { specs: ['patch:NoExecute'] }, { strategy: 'drain' });
  await until(id, { draining: [{ waitingOn: [{ namespace: 'drained' }] }] });
  expect(await everRaised('drained')).toEqual([]);

  await call('POST', `/plans/${id}/cancel`);
  await eventually(async () =>
    expect(await open('drained')).toEqual([
      'unschedulable drained-db',
      'pool-rule drained-1',
      'daemonset-will-not-return drained-logs',
      'intruder drained-db',
    ]),
  );
});

it('raises nothing for an evacuation, and once it has ended only what is down or against a rule', async () => {
  await createPool('emptied', true);
  const id = await start(
    ['emptied-1'],
    { specs: ['kernel:NoSchedule', 'patch:NoSchedule'] },
    { strategy: 'evacuate' },
  );
  await until(id, { draining: [{ waitingOn: [{ namespace: 'emptied' }] }] });
  expect(await everRaised('emptied')).toEqual([]);

  await fleet.plane.remove('/apis/policy/v1/namespaces/emptied/poddisruptionbudgets/emptied-db');
  await until(id, { status: 'applied' });
  expect(await everRaised('emptied')).toEqual(['pool-rule emptied-1', 'unschedulable emptied-db']);

  await database.query(
    `WITH aged AS (UPDATE plans SET finished_at = finished_at - interval '25 hours' WHERE id = $1)
    UPDATE plan_steps SET finished_at = finished_at - interval '25 hours' WHERE plan_id = $1`,
    [id],
  );
  expect(await everRaised('emptied')).toEqual(
    expect.arrayContaining(['pool-drift emptied-1', 'daemonset-will-not-return emptied-logs']),
  );
});

it.each([
  ['cordoned', { cordon: true }],
  ['tainted', { specs: ['patch:NoSchedule'] }],
])(
  "raises nothing at any moment for a rolling plan's %s nodes, but finds another's taint",
  async (pool, edit) => {
    await createPool(pool, false);
    const nodes = [1, 2, 3].map((index) => `${pool}-${index}`);
    const id = await start(nodes, edit, { strategy: 'evacuate', rolling: { until: 'released' } });
    const nextOut = () =>
      eventually(async () => (await get(id)).steps.find(({ phase }) => phase === 'out')?.subject.name);
    const release = (name) => call('POST', `/plans/${id}/release`, { cluster: 'eu', node: name });
    for (let count = 0; count < 2; count++) {
      const name = await nextOut();
      expect(await everRaised(pool)).toEqual([]);
      await release(name);
    }
    const last = await nextOut();
    expect(await everRaised(pool)).toEqual([]);

    await fleet.plane.kubectl('taint', 'node', last, 'theirs:PreferNoSchedule');
    await eventually(async () =>
      expect(await fleet.findings(`cluster=eu&name=${last}`)).toMatchObject([
        { rule: 'pool-drift', keys: ['theirs'] },
      ]),
    );
    await release(last);
    await until(id, { status: 'applied' });
    expect(await everRaised(pool)).toEqual([`pool-drift ${last}`]);
  },
);
