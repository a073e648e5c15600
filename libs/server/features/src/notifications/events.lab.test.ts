import * as lab from '@taintdeck/lab';
import pg from 'pg';
import { quickly, startChannel, upload } from './channel.test-kit';
import { startExample } from './example-script.test-kit';

const { deployment, eventually, node, pod } = lab;
const env = { ...quickly, TAINTDECK_PUBLIC_URL: 'https://taintdeck.example.com' };
let plane;
let postgres;
let proxy;
let databaseUrl;
let replicas = [];
let server;
let all;
const channels = [];

async function listen(name, settings = {}, to = server) {
  channels.push(await startChannel(to, name, settings));
  return channels.at(-1);
}

beforeAll(async () => {
  [plane, postgres] = await Promise.all([
    lab.borrowControlPlane({ controllers: false }),
    lab.startPostgres(),
  ]);
  for (const name of ['a', 'b', 'c', 'd']) await plane.create(node(name));
  proxy = await lab.startFaultProxy(plane.port);
  databaseUrl = await postgres.createDatabase();
  replicas = await Promise.all([1, 2].map(() => lab.startTaintdeck({ databaseUrl, env })));
  [server] = replicas;
  all = await listen('all');
  await server.call('POST', '/sample-fleet');
  await server.call('POST', '/clusters', {
    name: 'prod',
    kubeconfig: plane.kubeconfigFor({ server: proxy.url }),
  });
  await server.untilLive('prod');
});

afterAll(async () => {
  for (const channel of channels) channel.stop();
  await Promise.all(replicas.map((replica) => replica.stop('SIGKILL')));
  await proxy?.stop();
  await Promise.all([plane?.stop(), postgres?.dispose()]);
});

const setTaints = (name, ...taints) =>
  plane.patch(`/api/v1/nodes/${name}`, { spec: { taints: node(name, { taints }).spec.taints } });
const groupOf = (type) => eventually(() => all.groups(type)[0]);
const plan = (name, spec, reason) =>
  server.call('POST', '/plans', { reason, taints: [{ clusters: ['prod'], nodes: [name], specs: [spec] }] });
const ends = (id, status) =>
  eventually(async () => expect((await server.call('GET', `/plans/${id}`)).status).toBe(status));

describe('two replicas tell once of', () => {
  it('outside changes, but not of plans or passing system taints, to the channels whose filters match', async () => {
    const gpu = await listen('gpu', { clusters: ['pr*'], keys: ['nvidia.com/*'] });
    const { id } = await plan('b', 'planned:NoSchedule', 'Ours');
    await server.call('POST', `/plans/${id}/apply`);
    await ends(id, 'applied');
    await setTaints('a', 'node.kubernetes.io/memory-pressure:NoSchedule');
    await setTaints('a');
    await setTaints('a', 'team=ml:NoSchedule', 'node.kubernetes.io/not-ready:NoSchedule');
    await setTaints('a', 'team=ml:NoSchedule', 'nvidia.com/gpu:NoSchedule');
    await Promise.all([all, gpu].map((channel) => channel.hears('Taints changed: nvidia.com/gpu')));

    expect(all.titles('change.outside')).toEqual(['Taints changed: team', 'Taints changed: nvidia.com/gpu']);
    expect(gpu.groups('change.outside')).toMatchObject([
      {
        cluster: 'prod',
        count: 1,
        url: 'https://taintdeck.example.com/history?cluster=prod',
        examples: [
          { subject: { kind: 'Node', name: 'a' }, detail: { message: 'added nvidia.com/gpu:NoSchedule' } },
        ],
      },
    ]);
  });

  it('a pod that a taint evicted', async () => {
    await plane.create(pod('web', { nodeName: 'c' }));
    await eventually(async () => (await server.call('GET', '/clusters/prod')).podCount === 1);
    await setTaints('c', 'repair:NoExecute');
    await all.hears('Taints changed: repair');
    await plane.remove('/api/v1/namespaces/default/pods/web');
    expect(await groupOf('pod.evicted')).toMatchObject({
      title: { message: 'Evicted by repair' },
      examples: [
        { subject: { kind: 'Pod', namespace: 'default', name: 'web' }, detail: { message: 'from c' } },
      ],
    });
  });

  it('a plan that awaits approval, and one that fails', async () => {
    await server.call('POST', '/approval-rules', { name: 'Soft', effects: ['PreferNoSchedule'] });
    const waiting = await plan('d', 'spot:PreferNoSchedule', 'Cheap nodes');
    expect(await groupOf('plan.awaiting_approval')).toMatchObject({
      planId: waiting.id,
      keys: ['spot'],
      title: { message: 'Plan by token admin-token: Cheap nodes' },
    });

    const doomed = await plan('d', 'late:NoSchedule', 'Too late');
    await plane.remove('/api/v1/nodes/d');
    await server.call('POST', `/plans/${doomed.id}/apply`);
    await ends(doomed.id, 'failed');
    expect(await groupOf('plan.failed')).toMatchObject({ planId: doomed.id });
  });

  it('a new finding, but not of those that a cluster came with, nor of one that comes straight back', async () => {
    const tolerant = (name) => deployment(name, { tolerations: [{ operator: 'Exists' }] });
    const open = async () =>
      (await server.call('GET', '/findings?cluster=files')).items.filter(
        ({ rule }) => rule === 'tolerates-everything',
      );
    const told = () =>
      all
        .groups('finding.new')
        .filter(({ cluster }) => cluster === 'files')
        .flatMap(({ examples }) => examples.map(({ subject }) => subject.name));
    const having = async (...names) => {
      await upload(server, 'files', [node('n'), ...names.map(tolerant)]);
      await eventually(async () => expect(await open()).toHaveLength(names.length));
    };
    await having('old');
    await having('old', 'new');
    await eventually(() => expect(told()).toEqual(['new']));
    await having('old');
    await having('old', 'new', 'newer');
    await eventually(() => expect(told()).toEqual(['new', 'newer']));
  });

  it('a muted finding that gains another cause', async () => {
    const drifting = (...taints) =>
      upload(
        server,
        'drift',
        [[], [], taints].map((own, at) => node(`n${at}`, { taints: own, labels: { pool: 'a' } })),
      );
    await drifting('known:NoSchedule');
    const [{ id }] = (await server.call('GET', '/findings?cluster=drift')).items;
    await server.call('PUT', `/findings/${id}/mute`, { reason: 'Known', until: '2099-01-01T00:00:00Z' });
    await drifting('known:NoSchedule', 'new:NoExecute');
    await eventually(() =>
      expect(all.groups('finding.new').filter(({ cluster }) => cluster === 'drift')).toMatchObject([
        { keys: ['known', 'new'] },
      ]),
    );
  });

  it('a cluster that is unreachable, and of its return', async () => {
    const keyed = await listen('keyed', { keys: ['nothing'], events: ['cluster.unreachable'] });
    await proxy.refuse();
    const outage = await groupOf('cluster.unreachable');
    expect(outage).toMatchObject({ cluster: 'prod', examples: [{ detail: { params: { server: 'prod' } } }] });
    expect(JSON.stringify(outage)).not.toContain(new URL(proxy.url).host);
    await proxy.heal();
    await groupOf('cluster.recovered');
    await eventually(() =>
      expect(keyed.messages().map(({ type }) => type)).toEqual(['cluster.unreachable', 'cluster.recovered']),
    );
  });

  it('all of these, and of nothing in the sample fleet', () => {
    const ids = all.requests.map(({ headers }) => headers['webhook-id']);
    expect(new Set(ids).size).toBe(ids.length);
    for (const type of ['pod.evicted', 'plan.awaiting_approval', 'plan.failed', 'cluster.unreachable'])
      expect(all.groups(type)).toMatchObject([{ count: 1 }]);
    expect(new Set(all.groups().map(({ cluster }) => cluster))).toEqual(new Set(['prod', 'files', 'drift']));
  });
});

describe('of maintenance, two replicas tell', () => {
  const get = (id) => server.call('GET', `/plans/${id}`);
  const act = (id, action, body?) => server.call('POST', `/plans/${id}/${action}`, body);
  const phaseOf = async (id, name) =>
    (await get(id)).steps.find(({ subject }) => subject.name === name).phase;
  const soon = () => new Date(Date.now() + 6000).toISOString();
  const detailsOf = (channel, id) =>
    channel
      .groups()
      .filter(({ planId }) => planId === id)
      .flatMap(({ examples }) => examples.map(({ detail }) => detail.message));

  async function addNodes(prefix, count) {
    const names = Array.from({ length: count }, (_, index) => `${prefix}-${index + 1}`);
    for (const name of names) await plane.create(node(name));
    await eventually(
      async () => (await server.request('GET', `/clusters/prod/nodes/${names.at(-1)}`)).status === 200,
    );
    return names;
  }

  async function evacuate(nodes, fields = {}, who?) {
    const taints = [{ clusters: ['prod'], nodes, cordon: true }];
    const { id } = await server.call(
      'POST',
      '/plans',
      { reason: 'Patch', strategy: 'evacuate', taints, ...fields },
      who,
    );
    await server.call('POST', `/plans/${id}/apply`, undefined, who);
    return id;
  }

  /** One for each message, however often it was delivered. */
  function emptied(channel, id) {
    const messages = channel.messages();
    const byId = new Map(channel.accepted().map(({ headers }, at) => [headers['webhook-id'], messages[at]]));
    return [...byId.values()].filter(({ data }) => data.planId === id).map(({ data }) => data.node);
  }

  async function killAndRestart(meanwhile = async () => undefined) {
    await Promise.all(replicas.map((replica) => replica.stop('SIGKILL')));
    await meanwhile();
    replicas = await Promise.all(replicas.map((replica) => replica.startAgain()));
    [server] = replicas;
  }

  let work;
  let trouble;
  beforeAll(async () => {
    work = await listen('work', { events: ['node.emptied'] });
    trouble = await listen('trouble', { events: ['plan.failed'] });
  });

  it('of each node that an evacuation has emptied, in a message of its own, also of one that was closed before', async () => {
    const names = await addNodes('many', 30);
    await plane.kubectl('cordon', names[0]);
    const id = await evacuate(names);
    await eventually(() => expect(emptied(work, id).sort()).toEqual(names.toSorted()));
    expect(work.messages()[0]).toMatchObject({
      type: 'node.emptied',
      data: { cluster: 'prod', node: expect.stringMatching(/^many-/), planId: id, count: 1 },
    });
    expect(detailsOf(work, id)[0]).toBe('is empty, and stays closed until the plan is reverted');
  });

  it('of no node that kept a pod, until a retry has emptied it', async () => {
    const [free, kept] = await addNodes('retried', 2);
    await plane.create(lab.budget('kept'));
    await lab.markRunning(
      plane,
      await plane.create(pod('kept', { nodeName: kept, labels: { app: 'kept' } })),
    );
    const id = await evacuate([free, kept], { drainTimeoutSeconds: 1, consent: { unownedPods: true } });
    await ends(id, 'partly_applied');
    await eventually(() => expect(emptied(work, id)).toEqual([free]));
    await plane.remove('/api/v1/namespaces/default/pods/kept');
    await act(id, 'retry');
    await eventually(() => expect(emptied(work, id)).toEqual([free, kept]));
  });

  it('of each pause that no person asked for, with what the plan waits for', async () => {
    const [name] = await addNodes('stalled', 1);
    const id = await evacuate([name], { rolling: { until: 'rebooted', recoveryTimeoutSeconds: 1 } });
    await eventually(async () => (await phaseOf(id, name)) === 'out');
    await act(id, 'pause');
    const ready = (status) =>
      plane.patch(`/api/v1/nodes/${name}/status`, { status: { conditions: [{ type: 'Ready', status }] } });
    await ready('False');
    await eventually(
      async () => (await get(id)).steps[0].maintenance.waitingFor[0]?.code === 'wait_node_ready',
    );
    const sentence = `It paused at ${name}, and needs a person. ${name} is not Ready.`;
    for (const expected of [[sentence], [sentence, sentence]]) {
      await act(id, 'resume');
      await eventually(() => expect(detailsOf(trouble, id)).toEqual(expected));
    }
    await ready('True');
    await act(id, 'cancel');
    await ends(id, 'cancelled');
    expect(trouble.messages('plan.paused')).toHaveLength(2);
  });

  it('why a scheduled plan did not start', async () => {
    const [grown, barred] = await addNodes('later', 2);
    const { id: tokenId, token } = await server.call('POST', '/tokens', {
      name: 'night',
      grants: [{ role: 'admin' }],
    });
    const refused = await evacuate([barred], { startAt: soon() }, { token });
    await server.call('DELETE', `/tokens/${tokenId}`);
    const stale = await evacuate([grown], { startAt: soon(), consent: { unownedPods: true } });
    await lab.markRunning(plane, await plane.create(pod('newcomer', { nodeName: grown })));
    await Promise.all([ends(refused, 'failed'), ends(stale, 'stale')]);
    const opening = 'did not start at its scheduled time: cordon\\.';
    await eventually(() =>
      expect([detailsOf(trouble, refused), detailsOf(trouble, stale)]).toEqual([
        [expect.stringMatching(`^${opening} .*night.* no longer has access`)],
        [expect.stringMatching(`^${opening} The harm has grown`)],
      ]),
    );
  });

  it('of each node once, though it is held for no time and both are killed, and of a start that they missed', async () => {
    const [late, ...names] = await addNodes('brief', 7);
    const missed = await evacuate([late], { startAt: new Date(Date.now() + 3_600_000).toISOString() });
    const id = await evacuate(names, { rolling: { batch: 1, holdSeconds: 0 } });
    await eventually(async () => (await get(id)).wave > 0, { intervalMs: 10 });
    await killAndRestart(async () => {
      const database = new pg.Client(databaseUrl);
      await database.connect();
      await database.query(`UPDATE plans SET next_wave_at = now() - interval '1 hour' WHERE id = $1`, [
        missed,
      ]);
      await database.end();
    });
    await ends(id, 'applied');
    await eventually(() => expect(emptied(work, id)).toEqual(names));
    await eventually(() =>
      expect(detailsOf(trouble, missed)).toEqual([expect.stringContaining('does not run late')]),
    );
    expect(trouble.groups('plan.paused')).toHaveLength(2);
  });

  it('the example script, which works on each node that is out and releases it only if that succeeds', async () => {
    const [good, bad, last] = await addNodes('scripted', 3);
    const script = await startExample(server, bad);
    channels.push(script);
    const id = await evacuate([good, bad, last], { rolling: { batch: 1, until: 'released' } });
    await script.says(`prod/${good}: released`);
    await script.says(`prod/${bad}: not released`);
    expect(await phaseOf(id, bad)).toBe('out');

    const about = (name) => ({ type: 'node.emptied', data: { cluster: 'prod', node: name, planId: id } });
    const statuses = [
      await script.post(about(bad), { secret: work.secret }),
      await script.post(about(bad), { at: new Date(Date.now() - 600_000) }),
      await script.post(about(good)),
    ];
    expect(statuses).toEqual([401, 401, 204]);
    await script.says(`prod/${good}: left alone`);
    const { items } = await server.call('GET', `/notification-deliveries?channelId=${script.channelId}`);
    for (const delivery of items) await server.call('POST', `/notification-deliveries/${delivery.id}/retry`);
    await script.says(`prod/${good}: a repeat`);
    await eventually(() => expect(script.runs()).toHaveLength(3));

    await act(id, 'release', { cluster: 'prod', node: bad });
    await ends(id, 'applied');
    expect(script.runs()).toEqual([good, bad, bad, last].map((name) => [name, `$(prod); ${id}`, 'no token']));
  });
});

describe('a server that waits long before it speaks', () => {
  const patient = { ...env, TAINTDECK_NOTIFY_QUIET_SECONDS: '600', TAINTDECK_NOTIFY_SETTLE_SECONDS: '600' };
  const restart = async (settings) => {
    await Promise.all(replicas.map((replica) => replica.stop(settings === env ? 'SIGKILL' : 'SIGTERM')));
    replicas = [(server = await server.startAgain({ env: settings }))];
  };

  it('keeps quiet about a blip and a finding muted in time, and makes one message of 500 nodes across a crash', async () => {
    await restart(patient);
    await server.untilLive('prod');
    const channel = await listen('patient', { minSeverity: 'info' });
    await proxy.refuse();
    await eventually(async () => (await server.call('GET', '/clusters/prod')).status === 'unreachable');

    const fleet = (tainted, ...workloads) => [
      ...Array.from({ length: 500 }, (_, index) =>
        node(`n${index}`, { taints: index < tainted ? ['spot:PreferNoSchedule'] : [] }),
      ),
      ...workloads.map((name) => deployment(name, { tolerations: [{ operator: 'Exists' }] })),
    ];
    await upload(server, 'big', fleet(0));
    await upload(server, 'big', fleet(250));
    await upload(server, 'big', fleet(500));
    await upload(server, 'files', [node('n'), ...fleet(0, 'muted', 'loud').slice(500)]);
    const { id } = await eventually(async () =>
      (await server.call('GET', '/findings?cluster=files')).items.find(
        ({ subject }) => subject.name === 'muted',
      ),
    );
    const until = new Date(Date.now() + 3_600_000).toISOString();
    await server.call('PUT', `/findings/${id}/mute`, { reason: 'Known', until });
    await proxy.heal();
    await server.untilLive('prod');
    // The next server would take the moment before it claims this cluster for an outage.
    await server.call('DELETE', '/clusters/prod');
    await restart(env);

    await channel.hears('Warning: tolerates-everything');
    await channel.hears('Taints changed: spot');
    expect(channel.messages('change.outside')).toMatchObject([
      { data: { count: 500, groups: [{ count: 500 }] } },
    ]);
    expect(channel.groups('finding.new').filter(({ cluster }) => cluster === 'files')).toMatchObject([
      { count: 1, examples: [{ subject: { name: 'loud' } }] },
    ]);
    expect(channel.messages().filter(({ type }) => type.startsWith('cluster.'))).toEqual([]);
  });
});
