import { runTaintdeck, startPostgres, startTaintdeck, type Taintdeck } from '@taintdeck/lab';

let postgres: Awaited<ReturnType<typeof startPostgres>>;
let server: Taintdeck;
let everywhere: string;

const eu = '--cluster sample-prod-eu';
const controlTaint = 'node-role.cloud.kubeblocks.io/control-plane=true';
const explain = (line: string, token = everywhere) =>
  runTaintdeck(['explain', ...line.split(' ')], {
    env: { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: token },
  });
const viewer = async (name: string, scope = {}): Promise<string> =>
  (await server.call('POST', '/tokens', { name, grants: [{ role: 'viewer', ...scope }] })).token;

beforeAll(async () => {
  postgres = await startPostgres();
  server = await startTaintdeck({ databaseUrl: await postgres.createDatabase() });
  await server.call('POST', '/sample-fleet');
  everywhere = await viewer('everywhere');
});

afterAll(async () => {
  await server.stop();
  await postgres.dispose();
});

it('says what lets each pod onto a node', async () => {
  const { status, stdout } = await explain(`node eu-control-01 ${eu}`);
  expect(status).toBe(0);
  expect(
    stdout
      .split('\n\n')
      .find((entry) => entry.includes('calico-node'))
      ?.split('\n')
      .slice(1),
  ).toEqual([
    `  ✓ ${controlTaint}:NoSchedule is tolerated by ":NoSchedule op=Exists". It has no key, so it matches every key.`,
    `  ✓ ${controlTaint}:NoExecute is tolerated by ":NoExecute op=Exists". It has no key, so it matches every key.`,
  ]);
});

it('marks a timer as an estimate, and names who added a toleration', async () => {
  const { stdout } = await explain('node/us-general-07 --cluster sample-prod-us');
  expect(stdout).toMatch(/It is evicted after 1h, by an estimate at \d{4}-/);
  const added = await explain(`deploy/runner -n ci ${eu} --node eu-batch-01`);
  expect(added.stdout).toContain('is tolerated by "tier=batch:NoExecute", which the RuntimeClass adds.');
});

it('says why a pod is Pending, with the fix and every blocker', async () => {
  const { stdout } = await explain(`deployment.apps/embedder -n ml ${eu}`);
  expect(stdout).toMatch(
    /^Deployment ml\/embedder in sample-prod-eu may run on 0 of 36 nodes\.\n\nPending: embedder-/,
  );
  expect(stdout).toContain(
    '    tolerations:\n      - key: nvidia.com/gpu\n        operator: Equal\n        value: present',
  );
  expect(stdout).toContain(
    `  ✕ No toleration matches ${controlTaint}:NoExecute.\n  – The nodeSelector needs the label pool=gpu.`,
  );
});

it('says what else keeps a pod Pending, and where it is allowed but cannot go now', async () => {
  const { stdout } = await explain(`deploy/indexer -n data ${eu}`);
  expect(stdout).toContain('  ✕ batch: Less than the requested 80Gi of memory is free.\n');
  expect(stdout).toMatch(
    /The scheduler says: 0\/36 nodes.*\n {2}Fix \(opens 1 node\): Request at most memory \d+Mi\.\n {2}Or \(opens 1 node\): Add a node like eu-batch-01\./,
  );
  expect(stdout).toContain('batch (4 nodes, 3 pods running): ⊘ not now\n');
  const waiting = await explain(`deploy/transcoder -n media ${eu}`);
  expect(waiting.stdout).toContain('burst (no node; a new node could take it): ● fits');
});

it('prints the reply of the API as JSON, and needs no --cluster when there is one', async () => {
  const { stdout } = await explain(
    'deploy/web -n shop --node eu-gpu-01 -o json',
    await viewer('eu', { clusters: ['*-eu'] }),
  );
  const path = '/clusters/sample-prod-eu/explain?kind=Deployment&namespace=shop&name=web&node=eu-gpu-01';
  expect(JSON.parse(stdout)).toEqual(await server.call('GET', path));
});

it('says that the past has no pods', async () => {
  const { status, stderr } = await explain(`no/eu-control-01 ${eu} --at ${new Date().toISOString()}`);
  expect([status, stderr]).toEqual([0, expect.stringContaining('Running pods are not part of the past.')]);
});

it.each([
  [`web ${eu}`, 2, 'KIND/NAME'],
  [`deploy/shop/web ${eu}`, 2, 'The namespace goes in -n'],
  ['deploy/web', 2, '--cluster: sample-prod-eu, sample-prod-us, sample-staging'],
  [`node/eu-gpu-01 --node eu-gpu-02 ${eu}`, 2, '--node goes with a workload'],
  [`deploy/web ${eu}`, 1, 'has no Deployment named web in the namespace default'],
])('refuses %s', async (line, status, cause) => {
  expect(await explain(line)).toEqual({ status, stdout: '', stderr: expect.stringContaining(cause) });
});
