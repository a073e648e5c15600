import * as lab from '@taintdeck/lab';

let plane, postgres, server, shopOnly;

const get = (path, how?) => server.call('GET', path, undefined, how);
const viewOf = (name, kind = 'Deployment') =>
  get(`/clusters/eu/workload?kind=${kind}&namespace=shop&name=${name}`, shopOnly);
const filtersOf = ({ obstacles }) => obstacles.map(({ filter }) => filter);
const inPool = (pool, options = {}) => ({ namespace: 'shop', nodeSelector: { pool }, ...options });
const pooled = (name, pool, options = {}) => lab.node(name, { labels: { pool }, ...options });
const upload = (name, items) =>
  server.call('PUT', `/clusters/${name}/snapshot`, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));

/** Once the real scheduler has refused that many pods. */
const answersFor = (name, kind = 'Deployment', count = 1) =>
  lab.eventually(async () => {
    const { pending } = await viewOf(name, kind);
    expect(pending.map(({ schedulerMessage }) => schedulerMessage)).toEqual(
      Array(count).fill(expect.stringContaining('nodes are available')),
    );
    return pending;
  });

beforeAll(async () => {
  [plane, postgres] = await Promise.all([lab.borrowControlPlane(), lab.startPostgres()]);
  const controlPlane = 'node-role.kubernetes.io/control-plane';
  for (const object of [
    lab.node('control', {
      labels: { pool: 'control', [controlPlane]: '' },
      taints: [`${controlPlane}:NoSchedule`],
    }),
    pooled('small', 'small', { allocatable: { cpu: '2' } }),
    pooled('disk-a', 'disks'),
    pooled('disk-b', 'disks'),
    pooled('team', 'team', { taints: ['team=other:NoSchedule'] }),
    pooled('gpu', 'gpu', { taints: ['gpu=on:NoSchedule'], allocatable: { 'nvidia.com/gpu': '1' } }),
    lab.pod('ballast', { namespace: 'masked', nodeName: 'small', requests: { cpu: '1500m' } }),
  ])
    await plane.create(object);
  server = await lab.startTaintdeck({
    databaseUrl: await postgres.createDatabase(),
    kubeconfigs: [`eu=${plane.kubeconfigPath}`],
  });
  await server.untilLive('eu');
  const grants = [{ role: 'viewer', namespaces: ['shop'] }];
  shopOnly = { token: (await server.call('POST', '/tokens', { name: 'shop', grants })).token };
});

afterAll(async () => {
  await server?.stop();
  await Promise.all([plane?.stop(), postgres?.dispose()]);
});

describe('for a reader of one namespace', () => {
  it('counts the room that hidden pods take, in every answer, and names none of them', async () => {
    await plane.create(lab.deployment('hungry', inPool('small', { requests: { cpu: '1' } })));
    const [pending] = await answersFor('hungry');
    expect(pending).toMatchObject({ fix: [], fixYaml: null, closedBy: [] });
    expect(pending.schedulerMessage).toContain('Insufficient cpu');
    const [nearest] = pending.groups;
    expect(nearest).toMatchObject({ group: { pool: 'small' }, allowedNodeCount: 1, fittingNodeCount: 0 });
    expect(filtersOf(nearest)).toEqual(['NodeResourcesFit']);

    const { obstacles, group } = nearest;
    const hungry = 'kind=Deployment&namespace=shop&name=hungry';
    const now = { allowedNodeCount: 1, fittingNodeCount: 0, obstacles, notJudged: [] };
    const replies = await Promise.all(
      [
        `explain?${hungry}&node=small`,
        `matrix/cell?${hungry}&group=${group.id}`,
        `workload/room?${hungry}`,
        'matrix/now',
      ].map((route) => get(`/clusters/eu/${route}`, shopOnly)),
    );
    expect(replies).toMatchObject([
      { schedulable: true, now },
      { cell: { fit: 'fits' }, parts: [{ verdict: { now } }] },
      { groups: [{ id: group.id, nodesWithRoom: 0, fittingNodeCount: 0, short: ['cpu'], obstacles }] },
      { items: [{ name: 'hungry', closed: [{ id: group.id, node: null, obstacles }] }] },
    ]);
    expect(JSON.stringify([pending, replies])).not.toMatch(/masked|ballast/);
  });

  it('gives each ordinal its own answer, with the change in History that closed its node', async () => {
    const taints = [{ clusters: ['eu'], nodes: ['disk-a'], specs: ['repair:NoSchedule'] }];
    const plan = await server.call('POST', '/plans', { reason: 'New disks', taints });
    await server.call('POST', `/plans/${plan.id}/apply`);
    await plane.patch('/api/v1/nodes/disk-b', { spec: { unschedulable: true } });
    await lab.eventually(async () => (await get('/changes?key=repair')).items.length > 0);
    for (const [ordinal, node] of ['disk-a', 'disk-b'].entries()) {
      const reachableFrom = { 'kubernetes.io/hostname': [node] };
      for (const object of lab.boundClaim(`data-db-${ordinal}`, { namespace: 'shop', reachableFrom }))
        await plane.create(object);
    }
    const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: lab.claimSpec() }];
    await plane.create(
      lab.statefulSet('db', { namespace: 'shop', replicas: 2, spec: { volumeClaimTemplates } }),
    );

    const answers = await answersFor('db', 'StatefulSet', 2);
    expect(answers).toMatchObject([
      {
        pods: ['db-0'],
        closedBy: [
          { taint: { key: 'repair' }, nodeCount: 1, change: { planId: plan.id, reason: 'New disks' } },
        ],
      },
      {
        pods: ['db-1'],
        closedBy: [{ taint: null, change: { type: 'cordon', subject: { name: 'disk-b' } } }],
      },
    ]);
    const { change } = answers[1].closedBy[0];
    expect(await get(`/changes/${change.id}`, shopOnly)).toEqual(change);
  });

  it('proposes only the node that has the device, and the real scheduler takes that fix', async () => {
    await plane.create(lab.deployment('trainer', { namespace: 'shop', requests: { 'nvidia.com/gpu': '1' } }));
    const [{ fix, fixes }] = await answersFor('trainer');
    expect(fixes.flatMap(({ tolerations }) => tolerations)).toEqual(fix);
    expect(fix).toMatchObject([{ key: 'gpu', value: 'on' }]);
    const proposing = async (name) =>
      (await viewOf(name)).groups
        .filter(({ parts }) => parts[0].verdict.fix.length > 0)
        .map(({ group }) => group.pool);
    expect(await proposing('trainer')).toEqual(['gpu']);

    await plane.create(lab.deployment('plain', { namespace: 'shop' }));
    const pools = await lab.eventually(() => proposing('plain'));
    expect([pools.includes('team'), pools.includes('control')]).toEqual([true, false]);

    await plane.patch('/apis/apps/v1/namespaces/shop/deployments/trainer', {
      spec: { template: { spec: { tolerations: fix } } },
    });
    await lab.eventually(async () => (await viewOf('trainer')).running === 1);
  });
});

describe('the matrix', () => {
  const nodePool = (name, limits?) => ({
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    metadata: { name },
    spec: { limits, template: { metadata: { labels: { tier: name } }, spec: { requirements: [] } } },
  });
  const stored = (name, options, metadata = {}) => {
    const made = lab.pod(name, options);
    const identity = { uid: name, resourceVersion: '1', creationTimestamp: '2026-01-01T00:00:00Z' };
    return {
      ...made,
      metadata: { ...made.metadata, ...identity, ...metadata },
      status: { phase: 'Running' },
    };
  };

  beforeAll(() =>
    upload('pools', [
      pooled('n1', 'general', { taints: ['eks.amazonaws.com/compute-type=fargate:NoSchedule'] }),
      nodePool('burst'),
      nodePool('capped', { cpu: '0' }),
      lab.deployment('bursting', { nodeSelector: { tier: 'burst' } }),
      lab.deployment('capped', { nodeSelector: { tier: 'capped' } }),
      lab.deployment('serverless', { podSpec: { schedulerName: 'fargate-scheduler' } }),
      stored('fargate', { nodeName: 'n1', podSpec: { schedulerName: 'fargate-scheduler' } }),
      stored(
        'leaving',
        { nodeName: 'n1', tolerations: [{ operator: 'Exists' }] },
        { deletionTimestamp: '2026-01-02T00:00:00Z' },
      ),
    ]),
  );

  it('has a column for each pool with no node, also in the CSV and the comparison', async () => {
    const { groups, items, unknown } = await get('/clusters/pools/matrix');
    expect(unknown).toEqual([]);
    expect(groups).toMatchObject([
      { nodeCount: 1, emptyPool: null },
      { pool: 'burst', nodeCount: 0, emptyPool: { kind: 'NodePool', canGrow: true } },
      { pool: 'capped', emptyPool: { canGrow: false } },
    ]);
    expect(items.slice(0, 2)).toMatchObject([
      {
        name: 'bursting',
        problems: [],
        cells: [{}, { fit: 'fits', eligibleNodeCount: 0 }, { fit: 'not-selected' }],
      },
      { name: 'capped', problems: ['nowhere'] },
    ]);
    const { text } = await server.request('GET', '/clusters/pools/matrix/export?search=bursting');
    expect(text).toMatch(/bursting,burst,burst,,0,fits,0,0,,,can-grow,,\r\n.*,cannot-grow,,\r\n$/);
    const compared = await get('/workload-comparison?kind=Deployment&name=bursting&cluster=pools');
    expect(compared.items[0]).toMatchObject({ groups, cells: items[0].cells });
  });

  it('finds no problem with another scheduler, and counts no Terminating pod', async () => {
    expect((await get('/clusters/pools/matrix?kind=Pod')).items).toMatchObject([
      { name: 'fargate', scheduler: 'fargate-scheduler', problems: [], running: 1 },
      { name: 'leaving', scheduler: null, running: 0, cells: [{ running: 0 }, {}, {}] },
    ]);
    const view = await get('/clusters/pools/workload?kind=Deployment&name=serverless');
    expect(view).toMatchObject({
      problems: [],
      notJudged: [{ message: expect.stringContaining('fargate-scheduler') }],
    });
    expect(
      view.groups.flatMap(({ parts }) => parts.map(({ verdict }) => [verdict.fix, verdict.now])),
    ).toEqual(Array(3).fill([[], null]));
  });

  it("does not hold a DaemonSet's own pod against it, nor a pod that has its node", async () => {
    const podSpec = { containers: [{ name: 'main', ports: [{ containerPort: 9100, hostPort: 9100 }] }] };
    const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'DaemonSet', name: 'agent', controller: true }];
    await upload('ports', [
      pooled('n1', 'served'),
      pooled('n2', 'taken'),
      lab.daemonSet('agent', { podSpec }),
      stored('agent-1', { nodeName: 'n1', podSpec }, { ownerReferences }),
      stored('squatter', { nodeName: 'n2', podSpec }),
    ]);
    const [, taken] = (await get('/clusters/ports/matrix')).groups;
    expect((await get('/clusters/ports/matrix/now')).items).toMatchObject([
      { name: 'agent', closed: [{ id: taken.id, obstacles: [{ filter: 'NodePorts' }] }] },
      { name: 'squatter', closed: [] },
    ]);
  });

  it('looks past the first nodes of a large group for a place', async () => {
    const sized = (at) => pooled(`n${100 + at}`, 'general', { allocatable: { cpu: at === 29 ? '4' : '1' } });
    const asking = (name, cpu) => lab.deployment(name, { requests: { cpu } });
    const nodes = Array.from({ length: 30 }, (_, at) => sized(at));
    await upload('large', [
      ...nodes,
      asking('big', '3'),
      asking('huge', '5'),
      stored('x', { nodeName: 'n100' }),
    ]);
    expect((await get('/clusters/large/matrix/now?kind=Deployment')).items).toMatchObject([
      { name: 'big', closed: [] },
      { name: 'huge', closed: [{ obstacles: [{ filter: 'NodeResourcesFit', nodeCount: 30 }] }] },
    ]);
  });

  it('says when an autoscaler runs whose pools it cannot see', async () => {
    const containers = [{ name: 'main', image: 'registry.k8s.io/autoscaling/cluster-autoscaler:v1.32.0' }];
    await upload('scaled', [
      pooled('n1', 'general'),
      lab.deployment('autoscaler', { podSpec: { containers } }),
      stored('web', { nodeName: 'n1' }),
    ]);
    const { unknown } = await get('/clusters/scaled/matrix');
    expect(unknown).toMatchObject([{ message: expect.stringContaining('autoscaler') }]);
  });
});
