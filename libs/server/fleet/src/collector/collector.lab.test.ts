import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  deployment,
  eventually,
  freePort,
  job,
  node,
  pod,
  borrowControlPlane,
  startFaultProxy,
  startPostgres,
  startTaintdeck,
  temporaryDirectory,
} from '@taintdeck/lab';
import fc from 'fast-check';
import { oddities, oddObjects, worst } from './odd-objects.test-kit';

let plane;
let postgres;

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane(), startPostgres()]);
});

afterAll(() => Promise.all([plane?.stop(), postgres?.dispose()]));

const gpu = { key: 'dedicated', value: 'gpu', effect: 'NoSchedule' };
const batch = { key: 'tier', value: 'batch', operator: 'Equal', effect: 'NoSchedule' };

describe.each(['embedded', 'postgres'])('a cluster watched on the %s database', (database) => {
  const named = (name) => `${database}-${name}`;
  const [one, two] = [named('1'), named('2')];
  let server;
  let proxy;

  const changes = async (query = '') =>
    (await server.call('GET', `/changes?cluster=eu&limit=1000&${query}`)).items;
  const changesOf = async (name) => (await changes()).filter(({ subject }) => subject.name === name);
  const nodes = async (query = '') =>
    (await server.call('GET', `/nodes?cluster=eu&selector=run%3D${database}&${query}`)).items;
  const cluster = () => server.call('GET', '/clusters/eu');
  const setTaints = (name, taints) => plane.patch(`/api/v1/nodes/${name}`, { spec: { taints } });
  const create = (name, options) =>
    plane.create(node(name, { labels: { run: database, pool: 'gpu' }, ...options }));

  beforeAll(async () => {
    await create(one, { taints: [gpu] });
    await create(two);
    await plane.create(deployment(named('web'), { replicas: 0 }));
    proxy = await startFaultProxy(plane.port);
    const directory = temporaryDirectory();
    writeFileSync(join(directory, 'eu'), plane.kubeconfigFor({ server: proxy.url }));
    writeFileSync(
      join(directory, 'dead'),
      plane.kubeconfigFor({ server: `https://127.0.0.1:${await freePort()}` }),
    );
    server = await startTaintdeck({
      databaseUrl: database === 'postgres' ? await postgres.createDatabase() : undefined,
      kubeconfigs: ['eu', 'dead'].map((name) => `${name}=${join(directory, name)}`),
    });
    await server.untilLive('eu');
  });

  afterAll(async () => {
    await server?.stop();
    await proxy?.stop();
  });

  it('takes the first sync as a baseline, not as changes', async () => {
    expect(await nodes()).toMatchObject([
      { cluster: 'eu', name: one, pool: 'gpu', taints: [gpu] },
      { cluster: 'eu', name: two, pool: 'gpu', taints: [] },
    ]);
    expect((await changes()).map(({ type }) => type)).toEqual(['baseline']);
  });

  it('names a dead cluster and its cause, and does not show it as empty', async () => {
    await eventually(async () =>
      expect(await server.call('GET', '/clusters/dead')).toMatchObject({
        status: 'unreachable',
        error: { code: 'kube_connection_refused' },
      }),
    );
    expect((await server.call('GET', '/nodes')).missing).toMatchObject([{ cluster: 'dead' }]);
  });

  it("records a colleague's kubectl taint with the tool as a hint, and tells an open stream", async () => {
    const stream = await server.stream('/events');
    await plane.kubectl('taint', 'nodes', two, 'dedicated=gpu:NoSchedule');
    await eventually(() => expect(stream.events).toContainEqual({ topic: 'changes', cluster: 'eu' }));
    stream.close();
    expect(await changesOf(two)).toMatchObject([
      {
        type: 'taints',
        subject: { kind: 'Node', namespace: null, name: two },
        before: [],
        after: [gpu],
        actor: { type: 'external', name: null },
        fieldManager: 'kubectl-taint',
        planId: null,
        earliestAt: null,
      },
    ]);
  });

  it('records each of many rapid changes once and in order, and can show the state at each', async () => {
    const name = named('busy');
    await create(name);
    const values = Array.from({ length: 100 }, (_, index) => `v${index}`);
    for (const value of values) await setTaints(name, [{ ...gpu, value }]);
    const recorded = await eventually(async () => {
      const found = await changes(`node=${name}&type=taints`);
      return found.length >= values.length && found.reverse();
    });
    expect(recorded.map(({ after }) => after[0].value)).toEqual(values);
    for (const { at, after } of recorded.filter((_, index) => index % 9 === 0)) {
      expect((await nodes(`at=${at}`)).find((each) => each.name === name).taints).toEqual(after);
    }
  });

  it('records cordons, and a node that comes back without its taints', async () => {
    const name = named('reborn');
    await create(name, { taints: [gpu] });
    await plane.kubectl('cordon', name);
    await plane.remove(`/api/v1/nodes/${name}`);
    await create(name);
    await eventually(async () =>
      expect(await changesOf(name)).toMatchObject([
        { type: 'node-recreated', before: [gpu], after: [] },
        { type: 'node-removed' },
        { type: 'cordon', before: false, after: true },
        { type: 'node-added', after: [gpu] },
      ]),
    );
  });

  it("gives tolerations to the top-level workload, and keeps its children's and short Jobs' churn out", async () => {
    await plane.create(job(named('quick'), { suspend: true }));
    await plane.remove(`/apis/batch/v1/namespaces/default/jobs/${named('quick')}`);
    await plane.patch(`/apis/apps/v1/namespaces/default/deployments/${named('web')}`, {
      spec: { template: { spec: { tolerations: [batch] } } },
    });
    await eventually(async () =>
      expect((await changes()).filter(({ subject }) => subject.namespace !== null)).toMatchObject([
        {
          type: 'tolerations',
          subject: { kind: 'Deployment', name: named('web') },
          before: [],
          after: [batch],
        },
      ]),
    );
  });

  it('records a toleration added to a lone pod, however young', async () => {
    const name = named('lone');
    const { spec } = await plane.create(pod(name, { nodeSelector: { nowhere: 'true' } }));
    await plane.patch(`/api/v1/namespaces/default/pods/${name}`, {
      spec: { tolerations: [...spec.tolerations, batch] },
    });
    await eventually(async () =>
      expect(await changesOf(name)).toMatchObject([
        { type: 'tolerations', after: [...spec.tolerations, batch] },
      ]),
    );
  });

  it('keeps the last state through an outage, then marks the gap and dates what changed within it', async () => {
    await proxy.refuse();
    await eventually(async () => (await cluster()).status === 'unreachable');
    await setTaints(one, []);
    const changedAt = new Date().toISOString();
    expect((await nodes())[0]).toMatchObject({ name: one, taints: [gpu] });
    await proxy.heal();
    await server.untilLive('eu');

    const [change, ...others] = await changesOf(one);
    const [gap] = await changes('type=gap');
    expect(others).toEqual([]);
    expect(change).toMatchObject({ before: [gpu], after: [] });
    expect(gap.cause.code).toMatch(/^kube_connection/);
    for (const { earliestAt, at } of [change, gap])
      expect([earliestAt < changedAt, changedAt <= at]).toEqual([true, true]);
  });

  it('has it all after a kill -9, even before the cluster answers, and finds what changed meanwhile', async () => {
    const [historyBefore, nodesBefore, { podCount }] = [await changes(), await nodes(), await cluster()];
    await server.stop('SIGKILL');
    await proxy.refuse();
    await setTaints(one, [gpu]);
    server = await server.startAgain();
    expect(await nodes()).toEqual(nodesBefore);
    expect(await cluster()).toMatchObject({ status: expect.not.stringMatching('live'), podCount });

    await proxy.heal();
    await server.untilLive('eu');
    const [gap, found, ...rest] = await changes();
    expect(gap).toMatchObject({ type: 'gap', cause: { code: 'gap_not_running' } });
    expect(found).toMatchObject({
      subject: { name: one },
      before: [],
      after: [gpu],
      earliestAt: gap.earliestAt,
    });
    // The taint is back, so what lands on the node is no longer put down to its last lifting.
    const lift = historyBefore.find(({ subject, landings }) => subject.name === one && landings);
    lift.landings.until = found.at;
    expect(rest).toEqual(historyBefore);
  });

  it('reads, keeps and writes back whatever an API server stores', async () => {
    const namespace = named('odd');
    const cases = [worst, ...fc.sample(oddities, { seed: 7, numRuns: 14 })];
    const names = cases.map((_, index) => `${namespace}-${index}`);
    const file = join(temporaryDirectory(), 'odd.json');
    writeFileSync(file, cases.map((each, index) => oddObjects(names[index], namespace, each)).join('\n'));
    await plane.kubectl('create', 'namespace', namespace);
    await plane.kubectl('create', '--validate=false', '-f', file);

    const added = async () => (await changes(`type=workload-added&namespace=${namespace}`)).length;
    const owners = new Set(cases.map(({ owner }) => `${owner.kind}/${owner.name}`));
    await eventually(async () => expect(await added()).toBe(cases.length + owners.size));
    const views = ['matrix', 'matrix/export', 'matrix/choices', ...names.map((name) => `nodes/${name}`)];
    for (const path of ['/nodes', '/findings', ...views.map((view) => `/clusters/eu/${view}`)])
      await server.call('GET', path);

    const edit = { clusters: ['eu'], kind: 'Deployment', namespace };
    const tolerations = [];
    for (const name of names) {
      const { template } = (await plane.get(`/apis/apps/v1/namespaces/${namespace}/deployments/${name}`))
        .spec;
      // The form sends the whole list, as a browser has read it.
      const change =
        tolerations.length % 2 ? { set: [...template.spec.tolerations, batch] } : { add: [batch] };
      tolerations.push({ ...edit, name, ...change });
    }
    const taints = [{ clusters: ['eu'], selector: `odd=${namespace}`, specs: ['more=yes:NoSchedule'] }];
    const { id } = await server.call('POST', '/plans', { reason: 'Test', tolerations, taints });
    await server.call('POST', `/plans/${id}/apply`);
    await eventually(async () => (await server.call('GET', `/plans/${id}`)).finishedAt);
    expect((await server.call('GET', `/plans/${id}`)).status).toBe('applied');
    for (const [index, name] of names.entries()) {
      const stored = await plane.kubectl(
        'get',
        '--raw',
        `/apis/apps/v1/namespaces/${namespace}/deployments/${name}`,
      );
      expect(stored.match(/(?<="tolerationSeconds":)-?\d+/g)).toEqual(cases[index].seconds);
      expect((await plane.get(`/api/v1/nodes/${name}`)).spec.taints).toContainEqual(
        expect.objectContaining({ timeAdded: cases[index].date }),
      );
    }

    const recorded = await changes(`namespace=${namespace}`);
    await server.stop();
    server = await server.startAgain();
    await server.untilLive('eu');
    expect(await changes(`namespace=${namespace}`)).toEqual(recorded);
    expect(await cluster()).toMatchObject({ setAside: [], unreadable: [] });
    expect(await server.call('POST', '/history/verify')).toMatchObject({ intact: true });
    await plane.kubectl('delete', 'nodes', '-l', `odd=${namespace}`, '--wait=false');
    // They bear on which label names the pools, so no later test may see them go.
    await eventually(async () => {
      const removals = (await changes('type=node-removed')).filter(({ at }) => Date.parse(at) < Date.now());
      expect(removals.map(({ subject }) => subject.name)).toEqual(expect.arrayContaining(names));
    });
  });

  it('keeps the history and the past of a cluster that is removed', async () => {
    const at = new Date().toISOString();
    const [historyBefore, nodesBefore] = [await changes('type=taints'), await nodes()];
    await server.call('DELETE', '/clusters/eu');
    expect((await server.request('GET', '/nodes?cluster=eu')).status).toBe(404);
    // What lands on its nodes was followed only until then.
    const followed = historyBefore.filter(({ landings }) => landings?.until > at);
    const historyAfter = await changes('type=taints');
    const { until } = historyAfter.find(({ id }) => id === followed[0].id).landings;
    expect([at <= until, until <= new Date().toISOString()]).toEqual([true, true]);
    for (const { landings } of followed) landings.until = until;
    expect(historyAfter).toEqual(historyBefore);
    expect(await nodes(`at=${at}`)).toEqual(nodesBefore);
  });
});
