import { getWhatIf, listLosses } from '@taintdeck/contract';
import {
  deployment,
  eventually,
  node,
  pod,
  runTaintdeck,
  startControlPlane,
  startPostgres,
  startTaintdeck,
} from '@taintdeck/lab';
import { mint } from '@taintdeck/lab/people.test-kit';
import { transportNames, transportsOf } from '@taintdeck/lab/transports.test-kit';

const placed = (name, zone, pool) => node(name, { labels: { 'topology.kubernetes.io/zone': zone, pool } });
const nodes = [
  placed('a1', 'a', 'general'),
  placed('a2', 'a', 'gpu'),
  placed('b1', 'b', 'general'),
  placed('c1', 'c', 'spot'),
];

/** A Deployment with its ReplicaSet, and a ready pod on each of the nodes. */
function running(name, nodeNames, options) {
  const owned = (object, { apiVersion, kind, metadata }) => {
    const owner = { apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true };
    const uid = `uid-${object.metadata.name}`;
    return { ...object, metadata: { ...object.metadata, uid, ownerReferences: [owner] } };
  };
  const top = deployment(name, { ...options, replicas: nodeNames.length });
  top.metadata.uid = `uid-${name}`;
  const set = owned({ ...top, kind: 'ReplicaSet', metadata: { ...top.metadata, name: `${name}-x` } }, top);
  const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
  const pods = nodeNames.map((nodeName) => ({
    ...owned(pod(`${name}-x-${nodeName}`, { ...options, nodeName, labels: { app: name } }), set),
    status,
  }));
  return [top, set, ...pods];
}

const web = running('web', ['a1', 'b1'], { namespace: 'shop' });
const gateway = running('gateway', ['a1'], { namespace: 'shop' });
const trainer = running('trainer', ['a2'], { namespace: 'ml', nodeSelector: { pool: 'gpu' } });

let postgres, server, transports, viewer, tenant;

const upload = (name, items) =>
  server.call('PUT', `/clusters/${name}/snapshot`, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
const names = (list) => list.map(({ name }) => name).sort();
const rowOf = ({ type, name, outages }) => [
  `${type} ${name}`,
  ...outages.map((outage) => `${outage.name} ${outage.lasting ? 'lasting' : 'brief'}`),
];

beforeAll(async () => {
  postgres = await startPostgres();
  server = await startTaintdeck({ databaseUrl: await postgres.createDatabase(), flags: ['--read-only'] });
  transports = await transportsOf(server);
  await upload('eu', [...nodes, ...web, ...gateway, ...trainer]);
  await upload('podless', [...nodes, web[0]]);
  await upload('plain', [node('n1')]);
  viewer = await mint(server, 'viewer', [{ role: 'viewer' }]);
  tenant = await mint(server, 'tenant', [{ role: 'viewer', namespaces: ['shop'] }]);
});

afterAll(async () => {
  await server?.stop();
  await postgres?.dispose();
});

describe.each(transportNames)('for a viewer of a read-only server, in %s', (transport) => {
  const ask = (operation, params, who = viewer) =>
    transports[transport](operation, { params: { cluster: 'eu', ...params } }, who);

  it('gives the impact of losing a zone', async () => {
    const { data } = await ask(getWhatIf, { zone: ['a'] });
    expect(data).toMatchObject({ nodes: ['a1', 'a2'], nodeCount: 2, nodesLeft: 2, omitted: [] });
    expect(data.impact).toMatchObject({
      complete: true,
      counts: { evictions: 3, pending: 1, outages: 2 },
      pending: [{ cluster: 'eu', name: 'trainer', pods: 1, certain: true }],
      workloads: [
        { name: 'trainer', harm: 'down' },
        { name: 'gateway', harm: 'briefly-down' },
        { name: 'web', harm: 'moves' },
      ],
    });
  });

  it('loses together all that is named', async () => {
    const { data } = await ask(getWhatIf, { pool: ['spot'], selector: 'pool=general', node: ['a1'] });
    expect(data.nodes).toEqual(['a1', 'b1', 'c1']);
    expect(names(data.impact.outages)).toEqual(['gateway', 'web']);
  });

  it('lists each zone and pool, worst first, across pages', async () => {
    const first = (await ask(listLosses, { limit: 4 })).data;
    const second = (await ask(listLosses, { cursor: first.nextCursor })).data;
    expect([...first.items, ...second.items].map(rowOf)).toEqual([
      ['zone a', 'trainer lasting', 'gateway brief'],
      ['pool gpu', 'trainer lasting'],
      ['pool general', 'gateway brief', 'web brief'],
      ['zone b'],
      ['zone c'],
      ['pool spot'],
    ]);
    expect([first.total, second.nextCursor]).toEqual([6, null]);
  });

  it('says what it cuts from a list, and cuts no count', async () => {
    const { data } = await ask(getWhatIf, { zone: ['a'], listLimit: 1 });
    expect([data.impact.evictions.length, data.impact.counts.evictions]).toEqual([1, 3]);
    expect(data.omitted).toEqual(
      expect.arrayContaining([
        { list: 'nodes', count: 1 },
        { list: 'evictions', count: 2 },
      ]),
    );
    expect((await ask(listLosses, { listLimit: 1 })).data.items[0]).toMatchObject({
      counts: { lasting: 1, brief: 1 },
      outages: [{ name: 'trainer' }],
      omitted: 1,
    });
  });

  it('counts the workloads of hidden namespaces, and names none', async () => {
    const [whatIf, table] = [
      await ask(getWhatIf, { zone: ['a'] }, tenant),
      await ask(listLosses, {}, tenant),
    ];
    expect(whatIf.text + table.text).not.toMatch(/trainer|"ml"/);
    expect(whatIf.data.impact).toMatchObject({
      counts: { outages: 2, pending: 1 },
      hidden: { outages: 1, pending: 1 },
      outages: [{ name: 'gateway' }],
    });
    expect(table.data.items[0]).toMatchObject({
      counts: { lasting: 1, brief: 1 },
      hidden: { lasting: 1, brief: 0 },
      outages: [{ name: 'gateway' }],
      omitted: 0,
    });
  });

  it.each([
    [{}, '400 what_if_needs_loss', 'Say what is lost'],
    [{ selector: ' ' }, '400 what_if_needs_loss', 'Say what is lost'],
    [{ zone: ['a', 'd'] }, '404 what_if_zone_unknown', 'named d. Its zones are a, b, c.'],
    [{ pool: ['gpus'] }, '404 what_if_pool_unknown', 'general, gpu, spot'],
    [{ cluster: 'plain', zone: ['a'] }, '404 what_if_no_zones', 'zone label'],
    [{ node: ['a1', 'a3'] }, '404 node_unknown', 'a3'],
    [{ zone: ['a'], selector: 'pool=none' }, '400 what_if_matches_no_node', 'pool=none'],
  ])('refuses %j', async (params, outcome, words) => {
    expect(await ask(getWhatIf, params)).toMatchObject({ outcome, text: expect.stringContaining(words) });
  });

  it('calls nothing safe in a snapshot without pods', async () => {
    const { impact } = (await ask(getWhatIf, { cluster: 'podless', zone: ['a'] })).data;
    const { items } = (await ask(listLosses, { cluster: 'podless' })).data;
    expect([impact, ...items].map(({ complete, unknown }) => [complete, unknown.length > 0])).toEqual(
      Array(7).fill([false, true]),
    );
  });
});

it('does not keep the table of a snapshot that has been replaced', async () => {
  const worst = async () => rowOf((await server.call('GET', '/clusters/changing/losses')).items[0]);
  await upload('changing', [...nodes, ...gateway]);
  expect(await worst()).toEqual(['zone a', 'gateway brief']);
  await upload('changing', [...nodes, ...trainer]);
  expect(await worst()).toEqual(['zone a', 'trainer lasting']);
});

it('is incomplete once a cluster is unreachable, and keeps its address from a viewer', async () => {
  const plane = await startControlPlane({ controllers: false });
  const answers = async () => [
    (await server.call('GET', '/clusters/live/what-if?zone=a', undefined, viewer)).impact,
    ...(await server.call('GET', '/clusters/live/losses', undefined, viewer)).items,
  ];
  try {
    await plane.create(nodes[0]);
    await server.call('POST', '/clusters', { name: 'live', kubeconfig: plane.kubeconfigText });
    await server.untilLive('live');
    expect((await answers()).map(({ complete }) => complete)).toEqual([true, true, true]);
  } finally {
    await plane.stop();
  }
  await eventually(async () => (await server.call('GET', '/clusters/live')).status === 'unreachable');
  const stale = await answers();
  expect(stale.map(({ complete, unknown }) => [complete, unknown.length])).toEqual(Array(3).fill([false, 1]));
  expect(JSON.stringify(stale)).not.toContain('127.0.0.1');
});

describe('taintdeck what-if', () => {
  const whatIf = (args, { token } = viewer) =>
    runTaintdeck(['what-if', ...args], { env: { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: token } });

  it('prints the table without arguments', async () => {
    const { status, stdout } = await whatIf(['--cluster', 'eu'], tenant);
    expect([status, ...stdout.split('\n').slice(0, 4)]).toEqual([
      0,
      'The worst loss is zone a: 1 workload would stay down, and 1 more would be down briefly.',
      '',
      'LOSS OF       NODES  STAY DOWN  BRIEFLY DOWN',
      'zone a        2      1          1',
    ]);
    expect(stdout).toMatch(/shop\/gateway +down until a.*\n +1 workload +in namespaces that you may not see/);
    expect((await whatIf(['--cluster', 'podless'])).stdout).toMatch(
      /^Unknown[^]*zone a +2 +unknown +unknown/,
    );
  });

  it('prints an impact, as text or as the reply', async () => {
    const args = ['--cluster', 'eu', '--pool', 'gpu', '--zone', 'c'];
    const [text, json] = await Promise.all([whatIf(args), whatIf([...args, '-o', 'json'])]);
    expect(text.stdout).toMatch(/^If eu loses 2 of 4 nodes \(a2, c1\):[^]*ml\/trainer/);
    expect(names(JSON.parse(json.stdout).impact.outages)).toEqual(['trainer']);
  });

  it.each([
    [['--cluster', 'eu', '--pool', 'gpu', '--zone', ''], 2, '--zone must not be empty'],
    [['--cluster', 'eu', '-l', 'pool in ('], 2, 'pool in ('],
    [['--cluster', 'eu', '--node', 'a3'], 1, 'eu has no node named a3'],
  ])('refuses %j', async (args, status, words) => {
    expect(await whatIf(args)).toEqual({ status, stdout: '', stderr: expect.stringContaining(words) });
  });
});
