import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as lab from '@taintdeck/lab';
import { join, outcomeOf } from '@taintdeck/lab/people.test-kit';
import pg from 'pg';
import { addPool, inSeconds, plansOn, setTaints, statusesOf, tainting, taintsOn } from '../plans.test-kit';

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
  [plane, postgres] = await Promise.all([
    lab.borrowControlPlane({ controllers: false }),
    lab.startPostgres(),
  ]);
  front = await lab.startFront(plane, async (request, response) => {
    if (refusing) return lab.refuse(response, 401);
    const isWrite = /^PATCH|\/eviction/.test(`${request.method} ${request.url}`);
    return isWrite && !request.url.includes('dryRun') && (await onWrite(request, response)) === true;
  });
  databaseUrl = await postgres.createDatabase();
  server = await lab.startTaintdeck({ databaseUrl, env: { TAINTDECK_NOTIFY_QUIET_SECONDS: '0.3' } });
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

  it('counts the pods that it has moved, and so evicts no more than were confirmed', async () => {
    const [nodeName] = await addPool(plane, 'counted');
    const addWorker = () =>
      plane.create({
        ...lab.pod('', { nodeName }),
        metadata: { namespace: 'default', generateName: 'counted-' },
      });
    await Promise.all(Array.from({ length: 3 }, addWorker));
    const { id } = await plans.create(tainting('counted', 'a:NoExecute', { strategy: 'drain' }));
    let arriving;
    onWrite = (request) => podEvictedBy(request) && (arriving ??= addWorker());
    expect(await plans.apply(id)).toMatchObject({
      status: 'stale',
      evicted: { count: 3 },
      difference: [{ evictions: { shown: 3, now: 4 } }],
    });
    expect(await taintsOn(plane, nodeName)).toEqual(['a:NoSchedule']);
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
    // The reply waits for the plan to stop, which gives the runner time to hear of it.
    await plans.do(id, 'cancel');
    held[0].destroy();
    expect(await plans.ended(id)).toMatchObject({ status: 'cancelled' });
    expect([held.length, await taintsOn(plane, name)]).toEqual([1, []]);
  });

  it('that a kill cut off is claimed only if it went through, so a revert keeps a colleague’s same taint', async () => {
    const [landed, theirs, released, unsent] = await addPool(plane, 'claimed', 4);
    const { id } = await plans.create(tainting('claimed', 'a:NoSchedule', { waves: { canary: 0 } }));
    let held = 0;
    onWrite = async (request) => {
      const options = { contentType: 'application/json-patch+json' };
      if (request.url.includes(landed))
        await plane.request('PATCH', request.url, await json(request), options);
      return ++held > 0;
    };
    await plans.do(id, 'apply');
    await eventually(() => held === 4);
    await server.stop('SIGKILL');
    // Earlier releases stored each attempt with its step as well.
    await database.query(
      `UPDATE plan_steps SET written = planned || '{"certain": false, "fenced": false}'
       WHERE plan_id = $1 AND name = ANY($2)`,
      [id, [released, unsent]],
    );
    for (const name of [theirs, released]) await setTaints(plane, name, 'a:NoSchedule');
    onWrite = () => false;
    server = await server.startAgain();

    expect(statusesOf(await plans.ended(id))).toEqual(['applied', 'unchanged', 'unchanged', 'applied']);
    await plans.revert(id);
    const left = await Promise.all([landed, theirs, released, unsent].map((name) => taintsOn(plane, name)));
    expect(left).toEqual([[], ['a:NoSchedule'], ['a:NoSchedule'], []]);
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

describe('an expiry', () => {
  const expiring = (pool) => tainting(pool, 'repair:NoSchedule', { expiresAt: inSeconds(300) });
  const bringForward = (id) => eventually(() => plans.do(id, 'extend', { expiresAt: inSeconds(1) }));
  const makeOverdue = (id) =>
    database.query("UPDATE plans SET expires_at = now() - interval '1 minute' WHERE id = $1", [id]);
  const overdue = async () => (await server.call('GET', '/findings?rule=overdue-expiry')).items;

  it('keeps trying through 500s and --read-only, is told as overdue, and cannot be cancelled by the author', async () => {
    const [name] = await addPool(plane, 'late');
    const receiver = await lab.startReceiver();
    await server.call('POST', '/notification-channels', { name: 'ops', kind: 'webhook', url: receiver.url });
    const ana = await join(server, 'ana', [{ role: 'editor' }, { role: 'approver' }]);
    const rule = await server.call('POST', '/approval-rules', { name: 'All' });
    const { id } = await plans.create(expiring('late'), ana);
    await plans.do(id, 'approve');
    await server.call('DELETE', `/approval-rules/${rule.id}`);
    await plans.apply(id, ana);
    let refusals = 0;
    onWrite = (_request, response) => ++refusals && lab.refuse(response, 500);
    await bringForward(id);
    const { planId } = (await plans.until(id, { expiry: { status: 'started' } })).expiry;
    await makeOverdue(id);

    await eventually(() => refusals > 3);
    expect(outcomeOf(await plans.act(planId, 'cancel', undefined, ana))).toBe('403 expiry_needs_approver');
    const problem = { code: 'expiry_overdue', params: { planId: id } };
    expect(await plans.get(id)).toMatchObject({ expiryProblem: problem });
    await eventually(async () =>
      expect(await overdue()).toMatchObject([{ subject: { name }, reason: problem }]),
    );
    await eventually(() => receiver.requests.some(({ body }) => body.includes('notice_plan_overdue')));
    receiver.stop();

    await server.stop();
    onWrite = () => false;
    server = await server.startAgain({ flags: ['--read-only'] });
    await plans.until(planId, {
      status: 'applying',
      steps: [{ status: 'pending', reason: { code: 'read_only' } }],
    });
    expect(await taintsOn(plane, name)).toEqual(['repair:NoSchedule']);
    await server.stop();
    server = await server.startAgain({ flags: [] });
    expect(await plans.ended(planId)).toMatchObject({ status: 'applied', expiryProblem: null });
    expect(await taintsOn(plane, name)).toEqual([]);
    await eventually(async () => expect(await overdue()).toEqual([]));
  });

  it('is a finding while its cluster cannot be reached, also after a restart', async () => {
    const [name] = await addPool(plane, 'away');
    const { id } = await plans.run(expiring('away'));
    await server.stop();
    await makeOverdue(id);
    refusing = true;
    try {
      server = await server.startAgain();
      await eventually(async () => expect(await overdue()).toMatchObject([{ subject: { name } }]));
    } finally {
      refusing = false;
    }
    await plans.until(id, { expiryProblem: null });
    expect(await taintsOn(plane, name)).toEqual([]);
  });

  it('is not early on a replica whose clock is ten minutes fast', async () => {
    const [[kept], [lifted]] = await Promise.all([addPool(plane, 'kept'), addPool(plane, 'lifted')]);
    const { id } = await plans.run(expiring('kept'));
    await server.stop();
    server = await server.startAgain({ env: await lab.clockShiftedBy(600) });
    const { headers } = await server.request('GET', '/plans');
    expect(Date.parse(headers.get('date'))).toBeGreaterThan(Date.parse(inSeconds(300)));
    await server.untilLive('lab');

    // Once this one has expired, the replica has looked at both.
    const due = await plans.run(expiring('lifted'));
    await bringForward(due.id);
    await eventually(async () => expect(await taintsOn(plane, lifted)).toEqual([]));
    const { planId } = (await plans.get(due.id)).expiry;
    const { finishedAt } = await plans.ended(planId);
    await setTaints(plane, lifted, 'outside:NoSchedule');
    await eventually(async () => expect(await plans.changesOf(lifted)).toHaveLength(3));
    const { items } = await server.call('GET', '/changes?limit=1000');
    const times = [due.finishedAt, finishedAt, ...items.map(({ at }) => at)];
    expect(times.filter((time) => !(time < inSeconds(60)))).toEqual([]);
    expect(await plans.get(id)).toMatchObject({ expiry: { status: 'scheduled' }, expiryProblem: null });
    expect(await taintsOn(plane, kept)).toEqual(['repair:NoSchedule']);
  });
});
