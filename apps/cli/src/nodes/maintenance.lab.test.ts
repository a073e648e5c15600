import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import {
  borrowControlPlane,
  budget,
  daemonSet,
  deployment,
  eventually,
  node,
  pod,
  runTaintdeck,
  serverToken,
  startKubelets,
  startPostgres,
  startTaintdeck,
  statefulSet,
} from '@taintdeck/lab';

let plane, postgres, server, kubelets;
const children = [];

const bundle = fileURLToPath(new URL('../../../../dist/taintdeck.mjs', import.meta.url));
const env = () => ({ TAINTDECK_URL: server.url, TAINTDECK_TOKEN: serverToken });
const wordsOf = (line: string) => line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
const run = (line: string, input = '') => runTaintdeck(wordsOf(line), { input, env: env() });
const idIn = ({ stdout }) => /^Plan (\S+):/m.exec(stdout)[1];
const planOf = (id: string) => server.call('GET', `/plans/${id}`);
const nodesOf = async (pool: string) => (await plane.get(`/api/v1/nodes?labelSelector=pool%3D${pool}`)).items;
const cordoned = async (pool: string) =>
  (await nodesOf(pool)).filter(({ spec }) => spec.unschedulable).map(({ metadata }) => metadata.name);
const podsIn = async (namespace: string) => (await plane.get(`/api/v1/namespaces/${namespace}/pods`)).items;

/** For a command whose output is read while it runs. */
function start(line: string) {
  const child = spawn(process.execPath, [bundle, ...wordsOf(line)], { env: env() });
  children.push(child);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  return {
    ended: once(child, 'close').then(([status]) => ({ status, output })),
    async prints(pattern: RegExp) {
      await eventually(() => expect(output).toMatch(pattern), { timeoutMs: 120_000 });
      return pattern.exec(output);
    },
  };
}

const placed = (pool: string) => ({ namespace: pool, nodeSelector: { pool } });
const on = (namespace: string, name: string) => ({
  namespace,
  nodeSelector: { 'kubernetes.io/hostname': name },
});

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane({ name: 'eu' }), startPostgres()]);
  kubelets = startKubelets(plane);
  for (const [pool, size] of Object.entries({ once: 2, roll: 4, stuck: 2, idle: 3 }))
    for (let index = 1; index <= size; index++) {
      const labels = { pool, 'topology.kubernetes.io/zone': index <= 2 ? 'a' : 'b' };
      await plane.create(node(`${pool}-${index}`, { labels }));
    }
  const objects = [
    daemonSet('logs', placed('once')),
    pod('scratch', { namespace: 'once', nodeName: 'once-1' }),
    pod('cache', {
      namespace: 'once',
      nodeName: 'once-1',
      podSpec: { volumes: [{ name: 'tmp', emptyDir: {} }] },
    }),
    pod('training', {
      namespace: 'once',
      nodeName: 'once-1',
      annotations: { 'karpenter.sh/do-not-disrupt': 'true' },
    }),
    deployment('web', { ...placed('roll'), replicas: 4 }),
    budget('web', { namespace: 'roll', maxUnavailable: 2 }),
    statefulSet('redis', on('roll', 'roll-3')),
    deployment('db', on('stuck', 'stuck-1')),
    budget('db', { namespace: 'stuck' }),
  ];
  for (const object of objects) await plane.create(object);
  await eventually(async () => {
    const { items: pods } = await plane.get('/api/v1/pods?fieldSelector=status.phase%3DRunning');
    const { items: budgets } = await plane.get('/apis/policy/v1/poddisruptionbudgets');
    expect([pods.length, ...budgets.map(({ status }) => status.currentHealthy)]).toEqual([11, 4, 1]);
  });
  server = await startTaintdeck({
    databaseUrl: await postgres.createDatabase(),
    kubeconfigs: [plane.kubeconfigPath],
  });
  await server.untilLive('eu');
}, 300_000);

afterAll(async () => {
  for (const child of children) child.kill();
  await Promise.all([server?.stop(), kubelets?.stop()]);
  await Promise.all([plane?.stop(), postgres?.dispose()]);
});

test.each(['drain', 'cordon', 'uncordon'])('%s knows every flag that kubectl lists', async (verb) => {
  const help = `${await plane.kubectl(verb, '--help')}${await plane.kubectl('options')}`;
  const flags = [...help.matchAll(/^ {4}(?:-\w, )?(--[\w-]+)=/gm)].map(([, flag]) => flag);
  expect(flags).toEqual(expect.arrayContaining(['--selector', '--kubeconfig']));
  const valid = { '--dry-run': 'none', '--timeout': '1s' };
  const args = flags.filter((flag) => flag !== '--context').map((flag) => `${flag}=${valid[flag] ?? 1}`);
  expect(await run(`${verb} ${args.join(' ')}`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('cannot be honoured'),
  });
});

test('a drain names the flags for the consent that it lacks, and with them leaves only the daemon pod', async () => {
  const line = '--context eu drain node/once-1 --ignore-daemonsets=true --chunk-size=50 --timeout=2m0s';
  const dry = await run(`${line} --dry-run=server`);
  expect(dry.stdout).toMatch(/once\/training asks not to be evicted.*\(--override-do-not-evict\)/);
  expect(dry.stderr).toMatch(
    /--chunk-size has no effect[^]*add --force --delete-emptydir-data --override-do-not-evict/,
  );

  const refused = await run(`${line} --force --yes`);
  expect([refused.status, await cordoned('once')]).toEqual([1, []]);
  const [refresh] = /plans refresh \S+ --delete-emptydir-data --override-do-not-evict/.exec(refused.stderr);
  expect((await run(refresh, 'evict 3\n')).status).toBe(0);
  expect(await cordoned('once')).toEqual(['once-1']);
  expect((await podsIn('once')).map(({ metadata }) => metadata.labels?.app)).toEqual(['logs', 'logs']);
});

test('nodes are cordoned and uncordoned', async () => {
  expect((await run('cordon -l pool=once --cluster eu --dry-run=none', 'y\n')).status).toBe(0);
  expect(await cordoned('once')).toEqual(['once-1', 'once-2']);
  expect((await run('uncordon once-1 node/once-2 --cluster eu --yes')).status).toBe(0);
  expect(await cordoned('once')).toEqual([]);
});

test('a taint evacuates its node, and stays', async () => {
  await plane.create(pod('guest', { namespace: 'once', nodeName: 'once-2' }));
  const line = 'taint nodes once-2 repair:NoSchedule --cluster eu --strategy evacuate --timeout 2m';
  await eventually(async () => (await run(`${line} --dry-run`)).stdout.includes('once/guest has no owner'));
  expect((await run(`${line} --force --yes`)).status).toBe(0);
  expect(await podsIn('once')).toHaveLength(2);
  expect((await nodesOf('once'))[1].spec.taints).toEqual([{ key: 'repair', effect: 'NoSchedule' }]);
});

test('a scheduled plan says when it starts, is listed, can be moved, and is followed from before its start', async () => {
  const scheduled = await run('cordon idle-1 --cluster eu --start-at 2999-01-09T02:00:00+01:00 --yes');
  const id = idIn(scheduled);
  expect([scheduled.status, await cordoned('idle')]).toEqual([0, []]);
  expect(scheduled.stdout).toMatch(/Start +2999-01-09T01:00:00Z[^]*It starts at 2999-01-09T01:00:00Z/);
  expect((await run('maintenance')).stdout).toMatch(
    new RegExp(`${id} +scheduled +eu +2999-01-09T01:00:00Z.* idle-1`),
  );
  expect((await run('plans --status scheduled')).stdout).toMatch(/scheduled .* starts 2999-01-09T01:00:00Z/);

  const moved = JSON.parse((await run(`plans refresh ${id} --start-at 15s --yes -o json`)).stdout);
  expect([moved.sourcePlanId, (await planOf(id)).status]).toEqual([id, 'cancelled']);
  expect((await run(`plans follow ${moved.id}`)).status).toBe(0);
  expect(await cordoned('idle')).toEqual(['idle-1']);
  expect((await run('uncordon idle-1 --cluster eu --yes')).status).toBe(0);
  expect(await run('maintenance')).toMatchObject({
    stdout: '',
    stderr: 'Nothing is scheduled or under way.\n',
  });
});

test('the preview of a rolling drain has its batches, its limits and the outage that no order spares', async () => {
  const { stdout } = await run(
    'drain -l pool=roll --cluster eu --batch 2 --hold 10m --start-at 2999-01-09T02:00:00Z --window "sat,sun 2:00-6:00 Europe/Berlin" --dry-run',
  );
  expect(stdout).toMatch(/Batches .*\n +1 +eu +zone [ab] +cordon +roll-\d/);
  expect(stdout).toMatch(/Down whatever the order\n +StatefulSet roll\/redis .*roll-3/);
  expect(stdout).toMatch(/Not before +2999-01-09T02:00:00Z.*\n +Window +sat,sun 02:00-06:00 Europe\/Berlin/);
  expect(stdout).toMatch(/Largest safe batch +\d nodes?\n.*10m after it is empty\n +Evictions +up to \d+/);
});

test('a plan file takes times and dates as they are written', async () => {
  const input = `reason: Patch
taints: [{ clusters: [eu], selector: pool=idle, cordon: true }]
startAt: 2999-01-09 03:00:00+01:00
consent: { emptyDirData: true }
rolling: { batch: 2, until: rebooted, window: { days: [sat], start: 22:00, end: 02:00, timeZone: UTC } }`;
  const plan = JSON.parse((await run('plans create -f - --force --yes -o json', input)).stdout);
  expect(plan).toMatchObject({
    status: 'scheduled',
    startAt: '2999-01-09T02:00:00.000Z',
    consent: { unownedPods: true, emptyDirData: true, doNotEvict: false },
    rolling: { until: 'rebooted', window: { days: ['sat'], start: '22:00', end: '02:00' } },
  });
  expect((await run(`plans cancel ${plan.id}`)).stdout).toContain('cancelled');
});

test('a rolling drain is followed node by node, through a restart, a pause and its releases', async () => {
  const drain = start('drain -l pool=roll --cluster eu --until released --yes');
  const [, id, first] = await drain.prints(
    /batch 1 of 4 +roll-\d +out .*taintdeck plans release (\S+) (\S+)/,
  );
  expect((await run('maintenance')).stdout).toMatch(new RegExp(`${id} +applying +eu +- +${first} \\(out\\)`));
  expect((await run(`plans show ${id}`)).stdout).toMatch(/out +It is empty[^]*applying \(1 out, 3 waiting\)/);

  await server.stop('SIGKILL');
  await drain.prints(/The server does not answer/);
  server = await server.startAgain();
  await drain.prints(/The server answers again/);
  expect((await run(`plans pause ${id}`)).status).toBe(0);
  expect(await drain.ended).toMatchObject({
    status: 3,
    output: expect.stringMatching(new RegExp(`paused the plan[^]*taintdeck plans resume ${id}`)),
  });

  expect((await run(`plans resume ${id}`)).status).toBe(0);
  const following = start(`plans follow ${id}`);
  for (const batch of [1, 2, 3, 4]) {
    const [, name] = await following.prints(new RegExp(`batch ${batch} of 4 +(roll-\\d) +out `));
    expect(await cordoned('roll')).toEqual([name]);
    if (name === 'roll-3') await following.prints(/Down now: StatefulSet roll\/redis \(predicted\)/);
    expect((await run(`plans release ${id} ${name}`)).stdout).toMatch(
      new RegExp(`${name} +(returning|done)`),
    );
  }
  const { status, output } = await following.ended;
  expect(output).toMatch(
    /3 of 4 nodes to go\. Estimated end: [^]*Z +batch 4 of 4 +roll-\d +done[^]*applied \(4 applied\)/,
  );
  expect(output).not.toContain('MaxListenersExceededWarning');
  expect([status, await cordoned('roll')]).toEqual([0, []]);
}, 400_000);

test('a budget pauses the run, and the command that it prints skips that node', async () => {
  const paused = await run('drain -l pool=stuck --cluster eu --hold 0 --timeout 3s --yes');
  const id = idIn(paused);
  expect(paused.stdout).toMatch(/It paused at stuck-1.*stuck\/db-\S+ cannot be evicted yet/);
  expect([paused.status, await cordoned('stuck')]).toEqual([3, ['stuck-1']]);
  expect((await run('plans --status paused')).stdout).toMatch(/paused .* batch \d of 2/);
  expect((await run(`plans release ${id} stuck-1`)).stderr).toContain('stuck-1 is not empty yet');
  expect((await run(`plans skip ${id} stuck-1 absent`)).stderr).toContain('no node named absent');
  expect((await planOf(id)).status).toBe('paused');

  expect((await run(/plans skip \S+ stuck-1/.exec(paused.stdout)[0])).status).toBe(0);
  expect(await run(`plans follow ${id}`)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/stuck-1 +skipped +.* skipped this node/),
    stderr: expect.stringContaining('The plan has ended without stuck-1.'),
  });
  expect(await cordoned('stuck')).toEqual([]);
}, 200_000);

test('a node that is down pauses the run until that is allowed, and a cancel gives the nodes back', async () => {
  await plane.create(node('broken', { ready: false }));
  await eventually(async () => (await run('nodes')).stdout.includes('broken'));
  const paused = await run(
    'taint nodes -l pool=idle patch:NoSchedule --cluster eu --batch 2 --hold 1h --recovery-timeout 2s --yes',
  );
  const id = idIn(paused);
  expect([paused.status, paused.stdout]).toEqual([3, expect.stringContaining('broken is not Ready')]);
  await run(/plans resume \S+ --allow-nodes-down/.exec(paused.stdout)[0]);

  const following = start(`plans follow ${id}`);
  await following.prints(/idle-\d +out +It is empty, and held until \d{4}-/);
  expect((await run(`plans cancel ${id}`)).status).toBe(0);
  expect(await following.ended).toMatchObject({
    status: 1,
    output: expect.stringContaining('ended as cancelled'),
  });
  expect((await nodesOf('idle')).flatMap(({ spec }) => spec.taints ?? [])).toEqual([]);
}, 200_000);

test.each([
  ['drain idle-1', 2, '--cluster or --context'],
  ['cordon idle-1 --cluster eu --force', 2, "unknown option '--force'"],
  [
    'drain idle-1 --cluster eu --hold 1m --window "02:00-06:00 Mars/Olympus"',
    1,
    'no time zone named Mars/Olympus',
  ],
  ['taint nodes idle-1 a:NoSchedule --cluster eu --force', 2, 'only with --strategy evacuate'],
  ['taint nodes idle-1 a:NoExecute --cluster eu --drain --hold 1m', 2, 'only with --strategy evacuate'],
  ['taint nodes idle-1 a:NoExecute --cluster eu --strategy evacuate', 1, 'add a NoSchedule taint'],
])('%s exits with %d', async (line, status, cause) => {
  expect(await run(line)).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(cause) });
});
