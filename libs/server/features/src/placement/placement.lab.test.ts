import { startPostgres, startTaintdeck, type Taintdeck } from '@taintdeck/lab';
import { parse } from 'yaml';

let postgres: Awaited<ReturnType<typeof startPostgres>>;
let server: Taintdeck;
let shopOnly: { token: string };

const controlKey = 'node-role.cloud.kubeblocks.io/control-plane';
const eu = '/clusters/sample-prod-eu';
const get = (path: string, how?: { token: string }) => server.call('GET', path, undefined, how);
const named = (items, name: string) => items.find((item) => item.name === name);
const names = (items) => items.map(({ name }) => name);

const node = (name: string, taints: object[] = [], labels = {}) => ({
  apiVersion: 'v1',
  kind: 'Node',
  metadata: { name, labels },
  spec: { taints },
  status: { allocatable: { cpu: '2', pods: '10' } },
});
const deployment = (name: string, spec = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: { template: { spec: { containers: [{ name: 'app' }], ...spec } } },
});
const storedPod = (name: string, owner: string, spec = {}, status: object = { phase: 'Pending' }) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: {
    name,
    uid: name,
    resourceVersion: '1',
    creationTimestamp: '2026-01-01T00:00:00Z',
    ownerReferences: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: owner, controller: true }],
  },
  spec: { containers: [{ name: 'app' }], ...spec },
  status,
});
const upload = (name: string, items: object[]) =>
  server.call(
    'PUT',
    `/clusters/${encodeURIComponent(name)}/snapshot`,
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  );

async function everyPage(path: string) {
  const items = [];
  for (let cursor = ''; ;) {
    const page = await get(`${path}&cursor=${cursor}`);
    items.push(...page.items);
    if (page.nextCursor === null) return items;
    cursor = page.nextCursor;
  }
}

beforeAll(async () => {
  postgres = await startPostgres();
  server = await startTaintdeck({ databaseUrl: await postgres.createDatabase() });
  await server.call('POST', '/sample-fleet');
  const grants = [{ role: 'viewer', clusters: ['sample-prod-*'], namespaces: ['shop'] }];
  shopOnly = { token: (await server.call('POST', '/tokens', { name: 'shop-viewer', grants })).token };
});

afterAll(async () => {
  await server.stop();
  await postgres.dispose();
});

describe('the view of a node', () => {
  it('says which toleration lets kube-proxy and calico-node past each taint, and who put it there', async () => {
    const { taints, pods } = await get(`${eu}/nodes/eu-control-01`);
    expect(taints).toMatchObject([
      { key: controlKey, effect: 'NoSchedule' },
      { key: controlKey, effect: 'NoExecute' },
    ]);
    const cellsOf = (name: string) =>
      pods.find((pod) => pod.workload.name === name).cells.map(({ taint, ...cell }) => cell);
    const blanket = { toleration: { operator: 'Exists' }, origin: 'declared', index: 0 };
    expect(cellsOf('kube-proxy')).toEqual([blanket, blanket]);
    expect(cellsOf('calico-node')).toEqual([
      { toleration: { operator: 'Exists', effect: 'NoSchedule' }, origin: 'declared', index: 0 },
      { toleration: { operator: 'Exists', effect: 'NoExecute' }, origin: 'declared', index: 2 },
    ]);
  });

  it('counts down from the later of taint and binding, and lets no later taint move the timer', async () => {
    const taint = (key: string, timeAdded: string) => ({ key, effect: 'NoExecute', timeAdded });
    const lasting = (key: string, tolerationSeconds: number) => ({
      key,
      operator: 'Exists',
      effect: 'NoExecute',
      tolerationSeconds,
    });
    const boundAt = (lastTransitionTime: string) => ({
      phase: 'Running',
      conditions: [{ type: 'PodScheduled', status: 'True', lastTransitionTime }],
    });
    const spec = { nodeName: 'n1', tolerations: [lasting('a', 3600), lasting('b', 60)] };
    await upload('timers', [
      node('n1', [taint('b', '2026-01-02T00:10:00Z'), taint('a', '2026-01-02T00:00:00Z')]),
      storedPod('early', 'app', spec, boundAt('2026-01-01T00:00:00Z')),
      storedPod('late', 'app', spec, boundAt('2026-01-02T00:20:00Z')),
    ]);
    expect((await get('/clusters/timers/nodes/n1')).pods).toMatchObject([
      { name: 'early', estimatedEvictionAt: '2026-01-02T01:00:00.000Z' },
      { name: 'late', estimatedEvictionAt: '2026-01-02T00:21:00.000Z' },
    ]);
  });

  it('names the owner of a known key, and what else may come', async () => {
    const { taints } = await get('/clusters/sample-prod-us/nodes/us-general-12');
    expect(taints).toMatchObject([{ key: 'ebs.csi.aws.com/agent-not-ready', known: { edit: 'stuck' } }]);
    const { items } = await get(`${eu}/nodes/eu-batch-01/candidates`);
    const candidates = items.map(({ workload }) => workload.name);
    expect(candidates).toContain('nightly-export');
    expect(candidates).not.toContain('web');
    expect(candidates).not.toContain('kube-proxy');
  });
});

describe('an explanation', () => {
  it('lists every blocker, and is the same in REST and GraphQL', async () => {
    const rest = await get(`${eu}/explain?kind=Deployment&namespace=ml&name=embedder&node=eu-control-01`);
    expect(rest.blockers.map(({ type }) => type)).toEqual(['taint', 'taint', 'node-selector']);
    const { data } = await server.graphql(`{
      explain(cluster: "sample-prod-eu", kind: "Deployment", namespace: "ml", name: "embedder", node: "eu-control-01") {
        schedulable evictedAfterSeconds fit blockers { type reason { code message } }
      }
      matrix(cluster: "sample-prod-eu") { total items { name cells { fit running } } groups { id } }
      node(cluster: "sample-prod-eu", node: "eu-control-01") { pods { name cells { origin index } } }
    }`);
    expect(rest).toMatchObject(data.explain);
    expect(await get(`${eu}/matrix`)).toMatchObject(data.matrix);
    expect(await get(`${eu}/nodes/eu-control-01`)).toMatchObject(data.node);
  });

  it('judges an owned pod by what it stores, in the namespace default unless told', async () => {
    const tolerations = [{ key: 'team', operator: 'Exists' }];
    await upload('a/b:c', [
      node('n1', [{ key: 'team', value: 'on', effect: 'NoSchedule' }]),
      deployment('fixed', { tolerations }),
      storedPod('unrelated-name', 'fixed'),
      deployment('stuck'),
      storedPod('stuck-1', 'stuck'),
    ]);
    const base = `/clusters/${encodeURIComponent('a/b:c')}`;
    expect(await get(`${base}/explain?kind=Deployment&name=fixed&node=n1`)).toMatchObject({
      schedulable: true,
      matches: [{ taint: { key: 'team' }, toleration: tolerations[0], origin: 'declared' }],
      evictedAfterSeconds: null,
    });
    expect(await get(`${base}/explain?kind=Pod&name=unrelated-name&node=n1`)).toMatchObject({
      schedulable: false,
    });

    const outdated = await get(`${base}/workload?kind=Pod&name=unrelated-name`);
    expect(outdated.pending).toMatchObject([{ why: { code: 'pending_outdated' }, fix: [] }]);
    expect(outdated.liveTolerations).toMatchObject([{ asTemplate: false }]);
    const [{ fixYaml }] = (await get(`${base}/workload?kind=Deployment&name=stuck`)).pending;
    expect(parse(fixYaml, { version: '1.1' })).toEqual({
      tolerations: [{ key: 'team', operator: 'Equal', value: 'on', effect: 'NoSchedule' }],
    });
  });

  it('answers for a ReplicaSet', async () => {
    const { items } = await get(`${eu}/workload/pods?kind=Deployment&namespace=shop&name=cart`);
    const replicaSet = items[0].name.replace(/-[^-]+$/, '');
    const path = `${eu}/explain?kind=ReplicaSet&namespace=shop&name=${replicaSet}`;
    expect(await get(`${path}&node=eu-general-01`)).toMatchObject({ schedulable: true });
    expect(await get(`${path}&node=eu-gpu-01`)).toMatchObject({ schedulable: false });
  });
});

describe('the matrix', () => {
  it('has cells that agree with the explanation of each node', async () => {
    const { groups } = await get(`${eu}/matrix?pool=gpu`);
    const { items, groups: columns } = await get(`${eu}/matrix?pool=gpu&namespace=ml&unfold=${groups[0].id}`);
    expect(columns.filter((column) => column.node)).toHaveLength(groups[0].nodeCount);
    for (const { kind, name, cells } of items) {
      const own = cells.filter((_: unknown, at: number) => columns[at].node);
      expect(own.reduce((sum: number, cell) => sum + cell.running, 0)).toBe(cells[0].running);
      for (const [at, column] of columns.entries()) {
        if (!column.node) continue;
        const { fit } = await get(`${eu}/explain?kind=${kind}&namespace=ml&name=${name}&node=${column.node}`);
        expect(cells[at].fit).toBe(fit);
      }
    }
  });

  it('pages without loss, and filters', async () => {
    const whole = await get(`${eu}/matrix`);
    expect(await everyPage(`${eu}/matrix?limit=4`)).toEqual(whole.items);
    expect((await get(`${eu}/matrix?firstRow=5&limit=4`)).items).toEqual(whole.items.slice(5, 9));
    const { items } = await get(`${eu}/matrix?problems=true`);
    expect(items).toEqual(whole.items.filter((row) => row.problems.length > 0));
    expect(named(items, 'embedder').problems).toEqual(['pending', 'nowhere']);
    expect(named(items, 'report-builder').problems).toEqual(['evicting']);
    expect(named(items, 'log-shipper').problems).toEqual(['untolerated']);
    expect(names((await get(`${eu}/matrix?kind=DaemonSet&search=SYSTEM/k`)).items)).toEqual(['kube-proxy']);
    expect((await get(`${eu}/matrix?taint=dedicated`)).groups).toMatchObject([
      { pool: 'gpu', nodeCount: 5 },
      { pool: 'burst', nodeCount: 0 },
    ]);
  });

  it('exports a line for each cell', async () => {
    const { total, groups } = await get(`${eu}/matrix?namespace=ml`);
    const lines = (await server.request('GET', `${eu}/matrix/export?namespace=ml`)).text.trim().split('\r\n');
    expect(lines).toHaveLength(1 + total * groups.length);
    expect(
      lines.filter((line) => /embedder,gpu.*,blocked,0,0,,No toleration matches nvidia/.test(line)),
    ).toHaveLength(2);
  });
});

describe('the view of a workload', () => {
  it('does not call a node full that states no capacity', async () => {
    await upload('unsized', [
      { ...node('n1'), status: undefined },
      deployment('web'),
      storedPod('web-1', 'web'),
    ]);
    const room = await get('/clusters/unsized/workload/room?kind=Deployment&namespace=default&name=web');
    expect(room.groups).toEqual([]);
  });

  const embedder = { kind: 'Deployment', namespace: 'ml', name: 'embedder' };
  const query = new URLSearchParams(embedder).toString();

  it('says why a pod is Pending, and its fix opens nodes in the preview', async () => {
    const { pending, declared } = await get(`${eu}/workload?${query}`);
    expect(pending).toMatchObject([
      { podCount: 1, why: { code: 'pending_blocked' }, fix: [{ key: 'nvidia.com/gpu' }] },
    ]);
    const preview = (tolerations: object[]) =>
      server.call('POST', `${eu}/toleration-preview`, { ...embedder, tolerations });
    expect(await preview([...declared, ...pending[0].fix])).toMatchObject({
      problems: [],
      eligibleBefore: 0,
      eligibleAfter: 6,
    });
    expect((await preview([{ value: 'x' }])).problems).toMatchObject([{ index: 0, field: 'operator' }]);
    expect((await get(`${eu}/workload?${query}`)).eligibleNodeCount).toBe(0);
  });

  it('is compared across clusters', async () => {
    const { items } = await get(
      `/workload-comparison?${query}&cluster=sample-prod-eu&cluster=sample-staging`,
    );
    expect(items).toMatchObject([
      { cluster: 'sample-prod-eu', found: true, problems: ['pending', 'nowhere'] },
      { cluster: 'sample-staging', found: false },
    ]);
  });
});

describe('taint keys and search', () => {
  it('follow a key across the fleet', async () => {
    const clusters = ['sample-prod-eu', 'sample-prod-us', 'sample-staging'];
    expect((await get('/taint-keys?search=kubeblocks')).items).toEqual([
      { key: controlKey, effects: ['NoExecute', 'NoSchedule'], nodeCount: 9, clusters },
    ]);
    expect(await get(`/taint-keys/nodes?key=${controlKey}`)).toMatchObject({ total: 9, clusters });
    const tolerators = await everyPage(`/taint-keys/workloads?key=${controlKey}&limit=2`);
    expect(tolerators).toEqual((await get(`/taint-keys/workloads?key=${controlKey}`)).items);
    const inEu = (name: string) =>
      tolerators.find((row) => row.cluster === 'sample-prod-eu' && row.workload.name === name);
    expect(inEu('calico-node').untolerated).toEqual([]);
    expect(inEu('report-builder').untolerated).toMatchObject([{ effect: 'NoSchedule' }]);
    expect(inEu('web')).toBeUndefined();
  });

  it.each([
    ['sample-stagi', 'cluster', 'sample-staging'],
    ['EU-GPU-06', 'node', 'eu-gpu-06'],
    ['ml/embedder', 'workload', 'embedder'],
    ['postgres-1', 'pod', 'postgres-1'],
    ['kubeblocks.io', 'taint-key', controlKey],
  ])('finds %s', async (q, type, name) => {
    expect((await get(`/search?q=${q}`)).items[0]).toMatchObject({ type, name });
  });
});

describe('a reader of one namespace', () => {
  it('meets nothing of the others', async () => {
    const paths = [
      `${eu}/matrix`,
      `${eu}/matrix?problems=true`,
      `${eu}/matrix/choices`,
      `${eu}/matrix/export`,
      `${eu}/nodes/eu-general-01`,
      `${eu}/nodes/eu-batch-01/candidates`,
      `/taint-keys/workloads?key=${controlKey}`,
      '/search?q=e&limit=50',
    ];
    const others = /kube-system|monitoring|embedder|nightly-export|staging/;
    for (const path of paths) {
      expect((await server.request('GET', path)).text).toMatch(others);
      const { status, text } = await server.request('GET', path, undefined, shopOnly);
      expect([path, status, others.exec(text)?.[0]]).toEqual([path, 200, undefined]);
    }
    expect((await get(`${eu}/matrix`, shopOnly)).total).toBe(6);
  });

  it('cannot tell hidden from missing', async () => {
    const [{ name: pod }] = (await get(`${eu}/workload/pods?kind=Deployment&namespace=ml&name=embedder`))
      .items;
    const routes = [
      'explain?node=eu-gpu-01&',
      'workload?',
      'workload/pods?',
      'workload/room?',
      'matrix/cell?group=x&',
    ];
    for (const route of routes) {
      for (const subject of [
        'kind=Deployment&name=embedder',
        `kind=Pod&name=${pod}`,
        'kind=Job&name=absent',
      ]) {
        const path = `${eu}/${route}namespace=ml&${subject}`;
        const { status, body } = await server.request('GET', path, undefined, shopOnly);
        expect([status, body.code]).toEqual([404, 'workload_unknown']);
      }
    }
  });

  it('is told the true free capacity, but not the number of pods', async () => {
    const { pods, ...free } = (await get(`${eu}/nodes/eu-general-01`)).free;
    expect(pods).toBeGreaterThan(0);
    expect((await get(`${eu}/nodes/eu-general-01`, shopOnly)).free).toEqual(free);
    const room = `${eu}/workload/room?kind=Deployment&namespace=shop&name=search`;
    expect(await get(room, shopOnly)).toEqual(await get(room));
  });
});

describe('the past', () => {
  it('has the taints of its time, and unknown pods', async () => {
    const rest = [deployment('web'), storedPod('web-1', 'web', { nodeName: 'n1' }, { phase: 'Running' })];
    await upload('then', [node('n1'), ...rest]);
    const at = `at=${(await get('/clusters/then')).recordedSince}`;
    await upload('then', [node('n1', [{ key: 'later', effect: 'NoSchedule' }]), ...rest]);

    expect((await get('/clusters/then/matrix')).items[0].cells).toMatchObject([
      { fit: 'blocked', running: 1 },
    ]);
    expect(await get(`/clusters/then/matrix?${at}`)).toMatchObject({
      items: [{ running: null, pending: null, cells: [{ fit: 'fits', running: null }] }],
      unknown: [{ code: 'placement_pods_not_in_past' }],
    });
    const web = `kind=Deployment&name=web&${at}`;
    expect(await get(`/clusters/then/explain?${web}&node=n1`)).toMatchObject({ schedulable: true });
    expect(await get(`/clusters/then/nodes/n1?${at}`)).toMatchObject({ taints: [], pods: null, free: null });
    expect(await get(`/clusters/then/workload?${web}`)).toMatchObject({
      eligibleNodeCount: 1,
      pending: null,
    });
    expect((await get(`/taint-keys?cluster=then&${at}`)).items).toEqual([]);
  });
});

it.each([
  [`${eu}/explain?kind=Deployment&name=web`, 400, 'invalid_input'],
  [`${eu}/matrix?limit=1001`, 400, 'invalid_input'],
  [`${eu}/matrix?at=yesterday`, 400, 'invalid_input'],
  [`${eu}/matrix?cursor=nonsense`, 400, 'invalid_cursor'],
  ['/search?q=%20', 400, 'invalid_input'],
  ['/clusters/absent/matrix', 404, 'cluster_not_found'],
  [`${eu}/nodes/__proto__`, 404, 'node_unknown'],
  [`${eu}/explain?kind=constructor&name=__proto__&node=eu-gpu-01`, 404, 'workload_unknown'],
  [`${eu}/matrix/cell?kind=Deployment&namespace=shop&name=web&group=gone`, 404, 'node_group_unknown'],
  [`${eu}/matrix?at=2001-01-01T00:00:00Z`, 404, 'nothing_recorded_yet'],
])('refuses %s', async (path, status, code) => {
  expect(await server.request('GET', path)).toMatchObject({ status, body: { code } });
});

describe('names with numbers', () => {
  const numbered = (prefix: string) => [1, 2, 10].map((number) => `${prefix}-${number}`);
  const clusters = numbered('site');
  const everyPage = async (path: string, cursor = '') => {
    const { items, nextCursor } = await get(`${path}&limit=1${cursor}`);
    return nextCursor ? [...items, ...(await everyPage(path, `&cursor=${nextCursor}`))] : items;
  };
  const inEach = (prefix: string) =>
    clusters.flatMap((cluster) => numbered(prefix).map((name) => [cluster, name]));
  const among = clusters.map((name) => `clusters=${name}`).join('&');

  beforeAll(async () => {
    const taints = [{ key: 'lease', effect: 'NoExecute' }];
    const tolerations = [{ key: 'lease', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 60 }];
    const items = [10, 2, 1].flatMap((number) => [
      node(`node-${number}`, taints, { pool: `pool-${number}` }),
      deployment(`app-${number}`, { tolerations }),
      deployment(`stuck-${number}`),
    ]);
    for (const name of clusters.toReversed())
      await server.call(
        'PUT',
        `/clusters/${name}/snapshot`,
        JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
      );
  });
  afterAll(async () => {
    for (const name of clusters) await server.call('DELETE', `/clusters/${name}`);
  });

  it.each([
    ['/nodes?', 'node'],
    ['/pools?', 'pool'],
    ['/findings?rule=unschedulable&', 'stuck'],
    ['/taint-keys/workloads?key=lease&', 'app'],
  ])('are in the order of their numbers on every page of %s', async (path, prefix) => {
    const items = await everyPage(path + among);
    const nameOf = (item) => (item.subject ?? item.workload ?? item).name;
    expect(items.map((item) => [item.cluster, nameOf(item)])).toEqual(inEach(prefix));
  });

  it('are so in the CSV of the matrix, which gives a delay only where a pod can land', async () => {
    const { text } = await server.request('GET', '/clusters/site-2/matrix/export');
    const [header, ...lines] = text
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(','));
    const columns = ['name', 'pool', 'fit', 'evictedAfterSeconds'].map((name) => header.indexOf(name));
    const expected = (prefix: string, ...cell: string[]) =>
      numbered(prefix).flatMap((name) => numbered('pool').map((pool) => [name, pool, ...cell]));
    expect(lines.map((line) => columns.map((at) => line[at]))).toEqual([
      ...expected('app', 'evicted-later', '60'),
      ...expected('stuck', 'blocked', ''),
    ]);
  });

  it('refuses a pool label that no node has', async () => {
    const { body } = await server.request('PATCH', '/clusters/site-1', { poolLabel: 'pol' });
    expect(JSON.stringify(body)).toContain('No node of site-1 has the label pol');
    expect((await get('/clusters/site-1')).settings.poolLabel).toBeNull();
  });
});
