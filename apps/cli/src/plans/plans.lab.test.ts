import {
  budget,
  deployment,
  eventually,
  node,
  pod,
  runTaintdeck,
  serverToken,
  borrowControlPlane,
  startKubelets,
  startPostgres,
  startTaintdeck,
} from '@taintdeck/lab';

let plane, postgres, server, kubelets;

const run = (line: string, { input = '', token = serverToken } = {}) =>
  runTaintdeck(line.split(' '), { input, env: { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: token } });
const taintsOf = async (name: string) =>
  ((await plane.get(`/api/v1/nodes/${name}`)).spec.taints ?? []).map(({ key, effect }) => `${key}:${effect}`);
const idIn = ({ stdout }) => /^Plan (\S+):/m.exec(stdout)[1];
const planCount = async () => (await server.call('GET', '/plans')).items.length;

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane({ name: 'eu' }), startPostgres()]);
  kubelets = startKubelets(plane);
  for (const name of ['gpu-1', 'gpu-2']) await plane.create(node(name, { labels: { pool: 'gpu' } }));
  for (const name of ['bare', 'held', 'late', 'guarded']) await plane.create(node(name));
  await plane.create(pod('scratch', { namespace: 'shop', nodeName: 'bare' }));
  await plane.create(
    deployment('db', { namespace: 'shop', nodeSelector: { 'kubernetes.io/hostname': 'held' } }),
  );
  await plane.create(budget('db', { namespace: 'shop' }));
  await eventually(
    async () =>
      (await plane.get('/apis/policy/v1/namespaces/shop/poddisruptionbudgets/db')).status.currentHealthy ===
      1,
  );
  server = await startTaintdeck({
    databaseUrl: await postgres.createDatabase(),
    kubeconfigs: [plane.kubeconfigPath],
  });
  await server.untilLive('eu');
});

afterAll(async () => {
  await Promise.all([server?.stop(), kubelets?.stop()]);
  await Promise.all([plane?.stop(), postgres?.dispose()]);
});

test('a dry run names the pod that would be lost, and stores nothing', async () => {
  const before = await planCount();
  const { status, stdout } = await run('taint nodes bare wipe:NoExecute --cluster eu --dry-run=server');
  expect(stdout).toMatch(/shop\/scratch +bare +At once +Never comes back/);
  expect([status, await planCount(), await taintsOf('bare')]).toEqual([0, before, []]);
});

test('what is typed is the most that may be evicted, and no pod goes beyond it', async () => {
  const addWorker = () =>
    plane.create({ ...pod('', { nodeName: 'busy' }), metadata: { generateName: 'worker-' } });
  await plane.create(node('busy'));
  await Promise.all([addWorker(), addWorker()]);
  const line = 'taint nodes busy wipe:NoExecute --cluster eu --max-evictions';
  expect((await run(`${line} 1 --yes`)).stderr).toContain('evicts 2 pods, which is more than the 1');
  const declined = await run(`${line} 3`, { input: 'evict 2\n' });
  expect(declined.stderr).toContain('This deletes 2 pods, and may delete up to 3. Type "evict 3"');
  expect([declined.status, await taintsOf('busy')]).toEqual([1, []]);
  expect((await run(`${line} 3`, { input: 'evict 3\n' })).stdout).toContain('It may evict up to 3 pods.');
});

test('only a lasting edit of a whole pool prints its command, with what that evicts', async () => {
  const labels = { 'eks.amazonaws.com/nodegroup': 'cloud' };
  for (const name of ['cloud-1', 'cloud-2']) await plane.create(node(name, { labels }));
  await plane.create(pod('guest', { nodeName: 'cloud-2' }));
  const preview = async (more) =>
    (await run(`taint nodes ${more} a:NoExecute --cluster eu --dry-run`)).stdout;
  expect(await preview('cloud-1 cloud-2')).toMatch(/all 2 nodes.*evicts 1 pod.*\n +aws eks/);
  for (const more of ['cloud-1', 'cloud-1 cloud-2 --for 2h'])
    expect(await preview(more)).toMatch(/^(?![^]*aws eks)[^]*Changes/);
});

test('dedicating a pool drains where NoExecute would break a budget, unless told otherwise', async () => {
  const line =
    'rules dedicate held --cluster eu -l kubernetes.io/hostname=held --reason Ours -o json --taint';
  const planOf = async (more) => JSON.parse((await run(`${line} ${more}`)).stdout).plan;
  const [chosen, direct] = [await planOf('ours:NoExecute'), await planOf('ours:NoExecute --strategy direct')];
  expect([chosen, direct]).toMatchObject([
    { strategy: 'drain', impact: { counts: { budgets: 0 } } },
    { strategy: 'direct', impact: { counts: { budgets: 1 } } },
  ]);
  for (const { id } of [chosen, direct]) await run(`plans cancel ${id}`);
});

test('a pool is tainted after a yes, listed, extended and reverted', async () => {
  const applied = await run('taint nodes -l pool=gpu dedicated=ml:NoSchedule --cluster eu --for 2h', {
    input: 'y\n',
  });
  expect(applied.stdout).toMatch(/Node gpu-1 +\+dedicated=ml:NoSchedule[^]*Node gpu-2 +applied/);
  expect([applied.status, await taintsOf('gpu-2')]).toEqual([0, ['dedicated:NoSchedule']]);
  const id = idIn(applied);
  expect((await run('plans --status applied')).stdout).toMatch(
    new RegExp(`${id} +applied .* taintdeck taint nodes`),
  );

  const { expiresAt } = JSON.parse((await run(`plans extend ${id} --for 1d2h -o json`)).stdout);
  expect(Math.round((Date.parse(expiresAt) - Date.now()) / 3_600_000)).toBe(26);

  const revert = JSON.parse((await run(`plans revert ${id} --yes -o json`)).stdout);
  expect(revert).toMatchObject({ status: 'applied', sourcePlanId: id });
  expect(await taintsOf('gpu-2')).toEqual([]);
  expect((await run(`plans show ${id}`)).stdout).toContain(
    `Undone at ${revert.finishedAt} by a revert: plan ${revert.id}`,
  );
  const rows = (await run('plans --state reverted')).stdout.trim().split('\n').slice(1);
  expect(rows.map((row) => row.split(/ +/, 2))).toEqual([[id, 'reverted']]);
});

test('a yes is not enough to evict, and a declined plan is left cancelled', async () => {
  const line = 'taint nodes bare wipe:NoExecute --cluster eu';
  const declined = await run(line, { input: 'y\n' });
  expect([declined.status, await taintsOf('bare')]).toEqual([1, []]);
  expect((await server.call('GET', '/plans')).items[0].status).toBe('cancelled');
  expect((await run(line, { input: 'evict 1\n' })).status).toBe(0);
  await eventually(
    async () => (await plane.request('GET', '/api/v1/namespaces/shop/pods/scratch')).status === 404,
  );
});

test('a drain says what it waits on, fails at its time limit, and succeeds on a retry', async () => {
  const stuck = await run('taint nodes held repair:NoExecute --cluster eu --drain-timeout 4s --yes');
  expect(stuck.stdout).toMatch(/1 pod still to drain\n +shop\/db-/);
  expect([stuck.status, await taintsOf('held')]).toEqual([1, ['repair:NoSchedule']]);
  await plane.remove('/apis/policy/v1/namespaces/shop/poddisruptionbudgets/db');
  await eventually(async () =>
    expect(await run(`plans retry ${idIn(stuck)} --yes`)).toMatchObject({ status: 0 }),
  );
  expect(await taintsOf('held')).toEqual(['repair:NoExecute']);
});

test('a stale plan prints the difference, and is not applied', async () => {
  const { id } = await server.call('POST', '/plans', {
    reason: 'Empty it',
    taints: [{ clusters: ['eu'], nodes: ['late'], specs: ['wipe:NoExecute'] }],
  });
  await plane.create(pod('newcomer', { namespace: 'shop', nodeName: 'late' }));
  const { status, stdout, stderr } = await run(`plans apply ${id} --yes`);
  expect(stdout).toContain('Pod shop/newcomer would now lose a pod');
  expect(stderr).toContain(`taintdeck plans refresh ${id}`);
  expect([status, await taintsOf('late')]).toEqual([1, []]);
});

test('a plan under an approval rule waits until someone else approves it', async () => {
  await run('approval-rules add Soft --effect PreferNoSchedule');
  await run('groups set leads --role approver --cluster e*');
  const link = (await run('users invite bo --group leads')).stdout.trim();
  const joined = await server.request(
    'POST',
    '/invite/accept',
    { token: link.split('#token=')[1], password: 'a long enough password' },
    { token: null },
  );
  const asBo = { token: null, headers: { cookie: joined.headers.getSetCookie()[0].split(';')[0] } };
  const grants = [{ role: 'approver', clusters: ['eu'] }];
  const { token } = await server.call('POST', '/tokens', { name: 'bo-cli', grants }, asBo);

  const waiting = await run('taint nodes guarded slow:PreferNoSchedule --cluster eu --yes');
  const id = idIn(waiting);
  expect([waiting.status, await taintsOf('guarded')]).toEqual([1, []]);
  expect((await run(`plans approve ${id}`)).stderr).toContain('Nobody approves their own plan');
  expect((await run('plans --inbox', { token })).stdout).toContain(id);
  const outdated = await run(`plans approve ${id} --seen 2020-01-01T00:00:00Z`, { token });
  expect([outdated.status, (await server.call('GET', `/plans/${id}`)).approval]).toEqual([1, null]);
  const [approve] = /plans approve \S+ --seen \S+/.exec((await run(`plans show ${id}`, { token })).stdout);
  await run(`${approve} --comment Fine`, { token });
  expect((await run(`plans apply ${id} --yes`)).stdout).toContain("approved by bo's token bo-cli: Fine");
  expect(await taintsOf('guarded')).toEqual(['slow:PreferNoSchedule']);
});

test('a taint removed with kubectl is found and put back by a token that may edit only its key', async () => {
  const token = (await run('tokens create gpus --role editor -l pool=gpu --key gpu/*')).stdout.trim();
  const refused = await run('taint nodes gpu-1 other:NoSchedule --cluster eu --yes', { token });
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining('other')]);
  await plane.kubectl('taint', 'node', 'gpu-1', 'gpu/own:NoSchedule');
  await plane.kubectl('taint', 'node', 'gpu-1', 'gpu/own-');
  await eventually(async () => (await server.call('GET', '/changes?key=gpu/own')).items.length === 2);

  const [, id] = /^(\S+) .* -gpu\/own:NoSchedule +\(outside\)/m.exec(
    (await run('history --key gpu/own')).stdout,
  );
  expect((await run(`history show ${id}`)).stdout).toContain('Before\n  gpu/own:NoSchedule\n\nAfter\n  none');
  expect((await run(`history undo ${id} --yes`, { token })).status).toBe(0);
  expect(await taintsOf('gpu-1')).toEqual(['gpu/own:NoSchedule']);
});

test('a plan from a file edits tolerations, and a fault in the file is named', async () => {
  const input = `reason: Run on spot
tolerations:
  - { clusters: [eu], kind: Deployment, namespace: shop, name: db, add: [{ key: spot, effect: NoSchedule }] }`;
  expect(await run('plans create -f -', { input })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('add --yes'),
  });
  expect((await run('plans create -f - --yes', { input })).status).toBe(0);
  const { spec } = await plane.get('/apis/apps/v1/namespaces/shop/deployments/db');
  expect(spec.template.spec.tolerations).toEqual([{ key: 'spot', effect: 'NoSchedule' }]);
  expect(await run('plans create -f -', { input: input.replace('add:', 'ad:') })).toMatchObject({
    status: 2,
    stderr: 'taintdeck: stdin: tolerations[0]: Unrecognized key: "ad"\n',
  });
});

test.each([
  ['plans --status aplied', 2, 'awaiting_approval, scheduled, applying, paused, applied'],
  ['taint nodes -l pool=gpu -l zone=a a:NoSchedule --cluster eu', 2, 'Give it once'],
  ['taint nodes gpu-1 a=b --cluster eu', 2, 'effect'],
  ['taint nodes gpu-1 --all a:NoSchedule --cluster eu', 2, '--all'],
  ['taint nodes gpu-1 a:NoSchedule', 2, '--cluster'],
  ['taint nodes gpu-1 a:NoSchedule --cluster eu --for soon', 2, '1h30m'],
  ['taint nodes absent a:NoSchedule --cluster eu --yes', 1, 'no node named absent'],
])('%s exits with %d', async (line, status, cause) => {
  expect(await run(line)).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(cause) });
});
