import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as lab from '@taintdeck/lab';
import pg from 'pg';
import { addPool, plansOn, tainting, taintsOn } from '../plans.test-kit';

const { eventually } = lab;
let plane;
let postgres;
let databaseUrl;
let database;
let front;
let server;
/** Sees each real write, and returns true when it has dealt with it. */
let onWrite;
let refusing = false;
const plans = plansOn(() => server);

beforeAll(async () => {
  [plane, postgres] = await Promise.all([lab.startControlPlane({ controllers: false }), lab.startPostgres()]);
  front = await lab.startFront(plane, async (request, response) => {
    if (refusing) return lab.refuse(response, 401);
    const isWrite = /^PATCH|\/eviction/.test(`${request.method} ${request.url}`);
    return isWrite && !request.url.includes('dryRun') && (await onWrite(request, response)) === true;
  });
  databaseUrl = await postgres.createDatabase();
  server = await lab.startTaintdeck({ databaseUrl });
  await server.call('POST', '/clusters', {
    name: 'lab',
    kubeconfig: plane.kubeconfigFor({ server: front.url }),
  });
  database = new pg.Pool({ connectionString: databaseUrl, max: 1, idleTimeoutMillis: 0 });
});

beforeEach(() => {
  onWrite = () => false;
  return server.untilLive('lab');
});

afterAll(async () => {
  await Promise.all([server?.stop(), database?.end()]);
  front?.stop();
  await Promise.all([plane?.stop(), postgres?.dispose()]);
});

const podEvictedBy = ({ url }) => /pods\/([^/]+)\/eviction/.exec(url)?.[1];
const passOnUnanswered = async (request) => plane.request('POST', request.url, await json(request));

async function plannedDrain(pool, podCount) {
  const [nodeName] = await addPool(plane, pool);
  for (let index = 0; index < podCount; index++)
    await plane.create(lab.pod(`${pool}-${index}`, { namespace: pool, nodeName }));
  return (await plans.create(tainting(pool, 'a:NoExecute', { strategy: 'drain' }))).id;
}

describe('a drain', () => {
  it('stores each eviction first, and so lists the pods that it moved as it was killed', async () => {
    const id = await plannedDrain('killed', 12);
    const stored = [];
    onWrite = async (request) => {
      const name = podEvictedBy(request);
      if (!name) return false;
      const { rows } = await database.query('SELECT drain FROM plan_parts WHERE plan_id = $1', [id]);
      await passOnUnanswered(request);
      stored.push(rows[0].drain.intended.some((pod) => pod.name === name));
      return true;
    };
    await plans.do(id, 'apply');
    await eventually(() => stored.length === 8);
    await server.stop('SIGKILL');
    onWrite = () => false;
    server = await server.startAgain();

    expect(stored).toEqual(Array(8).fill(true));
    expect(await plans.ended(id)).toMatchObject({ status: 'applied', evicted: { count: 12 } });
  });

  it('lists a pod whose eviction went through without an answer', async () => {
    const id = await plannedDrain('unanswered', 1);
    onWrite = async (request, response) => {
      if (!podEvictedBy(request)) return false;
      await passOnUnanswered(request);
      response.destroy();
      return true;
    };
    expect(await plans.apply(id)).toMatchObject({ status: 'applied', evicted: { count: 1 } });
  });

  it('lists the pods of its last round when the cluster then goes away', async () => {
    const id = await plannedDrain('cut-off', 1);
    onWrite = async (request, response) => {
      if (!podEvictedBy(request)) return false;
      const { status, body } = await passOnUnanswered(request);
      refusing = true;
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
      return true;
    };
    const plan = await plans.apply(id).finally(() => (refusing = false));
    expect(plan).toMatchObject({ status: 'failed', evicted: { count: 1 } });
  });

  it('evicts no more when it wakes from a pause, after another replica has ended the plan', async () => {
    const id = await plannedDrain('paused', 20);
    const sleeper = server;
    const successor = await lab.startTaintdeck({ databaseUrl });
    const held = [];
    onWrite = (request) => podEvictedBy(request) && new Promise((release) => held.push(release));
    await plans.do(id, 'apply');
    await eventually(() => held.length === 8);
    process.kill(sleeper.pid, 'SIGSTOP');
    server = successor;
    try {
      await plans.do(id, 'cancel');
      onWrite = () => false;
      for (const release of held) release(false);
      expect(await plans.ended(id)).toMatchObject({ status: 'cancelled', evicted: { count: 8 } });
    } finally {
      process.kill(sleeper.pid, 'SIGCONT');
      await eventually(() => sleeper.output().includes('was interrupted')).finally(() => sleeper.stop());
    }
    expect((await plane.get('/api/v1/namespaces/paused/pods')).items).toHaveLength(12);
  });
});

describe('a patch', () => {
  it('waits for as long as its intent cannot be stored', async () => {
    await addPool(plane, 'locked');
    const { id } = await plans.create(tainting('locked', 'a:NoSchedule'));
    const sent = [];
    onWrite = ({ url }) => void sent.push(url);
    await database.query('BEGIN; LOCK TABLE write_intents');
    try {
      await plans.do(id, 'apply');
      const waiting = "SELECT FROM pg_locks WHERE relation = 'write_intents'::regclass AND NOT granted";
      await eventually(async () => (await database.query(waiting)).rowCount > 0);
      await sleep(1000);
      expect(sent).toEqual([]);
    } finally {
      await database.query('COMMIT');
    }
    expect([(await plans.ended(id)).status, sent.length]).toEqual(['applied', 1]);
  });

  it('that gets no answer is not sent again after a cancel', async () => {
    const [name] = await addPool(plane, 'dropped');
    const { id } = await plans.create(tainting('dropped', 'a:NoSchedule'));
    const held = [];
    onWrite = (_request, response) => held.push(response) > 0;
    await plans.do(id, 'apply');
    await eventually(() => held.length === 1);
    onWrite = (_request, response) => void held.push(response);
    await plans.do(id, 'cancel');
    // The executor hears of a cancel within a round of its loop, and shows no sign of it until a write returns.
    await sleep(2000);
    held[0].destroy();
    expect(await plans.ended(id)).toMatchObject({ status: 'cancelled' });
    expect([held.length, await taintsOn(plane, name)]).toEqual([1, []]);
  });

  it('that hangs does not keep a stopping replica from handing its clusters over', async () => {
    const [name] = await addPool(plane, 'hanging');
    const { id } = await plans.create(tainting('hanging', 'a:NoSchedule'));
    const held = [];
    onWrite = (request) => held.push(request) > 0;
    await plans.do(id, 'apply');
    await eventually(() => held.length === 1);
    await server.stop();
    const { rows } = await database.query('SELECT holder FROM cluster_leases');
    onWrite = () => false;
    server = await server.startAgain();

    expect(rows).toEqual([{ holder: null }]);
    expect(await plans.ended(id)).toMatchObject({ status: 'applied' });
    expect(await plans.changesOf(name)).toMatchObject([{ planId: id }]);
  });
});
