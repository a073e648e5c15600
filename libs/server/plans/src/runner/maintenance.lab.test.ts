import {
  borrowControlPlane,
  budget,
  daemonSet,
  deployment,
  eventually,
  job,
  node,
  pod,
  runTaintdeck,
  startFaultProxy,
  startKubelets,
  startPostgres,
  startTaintdeck,
  temporaryDirectory,
} from '@taintdeck/lab';
import { join, mint, outcomeOf } from '@taintdeck/lab/people.test-kit';
import pg from 'pg';
import { cordonsOf, evacuating, inPhase, phasesOf, poolsOn } from '../maintenance.test-kit';
import {
  codesOf,
  denial,
  holdWriteTo,
  inSeconds,
  nodePath,
  plansOn,
  podsPath,
  startWebhook,
  statusesOf,
  tainting,
  taintsOn,
} from '../plans.test-kit';

let plane;
let postgres;
let options;
let server;
let standby;
let kubelets;
let webhook;
const plans = plansOn(() => server);
const pools = poolsOn(() => plane);

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane(), startPostgres()]);
  options = { databaseUrl: await postgres.createDatabase(), kubeconfigs: [plane.kubeconfigPath] };
  server = await startTaintdeck(options);
  kubelets = startKubelets(plane);
  webhook = await startWebhook(plane);
  await server.untilLive('lab');
});

async function deleteRules() {
  for (const { id } of (await server.call('GET', '/approval-rules')).items)
    await server.call('DELETE', `/approval-rules/${id}`);
}

/** Stands in for time that has passed. */
async function change(update, planId) {
  const database = new pg.Client(options.databaseUrl);
  await database.connect();
  await database.query(`${update} WHERE id = $1`, [planId]).finally(() => database.end());
}

afterEach(async () => {
  webhook.judge = () => undefined;
  await deleteRules();
});

afterAll(async () => {
  await Promise.all([server?.stop(), standby?.stop(), kubelets?.stop()]);
  await Promise.all([plane?.stop(), postgres?.dispose(), webhook?.stop()]);
});

const only = (name, fields = {}, edit: object = { cordon: true }) =>
  evacuating('', fields, { ...edit, selector: undefined, nodes: [name].flat() });
const preferring = (name) => ({
  nodeAffinity: {
    preferredDuringSchedulingIgnoredDuringExecution: [
      {
        weight: 100,
        preference: { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: [name] }] },
      },
    ],
  },
});
const onePerNode = (app) => ({
  podAntiAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: [
      { labelSelector: { matchLabels: { app } }, topologyKey: 'kubernetes.io/hostname' },
    ],
  },
});
const podsOnNode = async (pool, name) =>
  (await pools.podsOf(pool)).filter(({ spec }) => spec.nodeName === name);
const appsOn = async (pool, name) =>
  (await podsOnNode(pool, name)).map(({ metadata }) => metadata.labels?.app ?? metadata.name).sort();
const start = async (input, who?) => {
  const { id } = await plans.create(input, who);
  await plans.do(id, 'apply', undefined, who);
  return id;
};
const untilPhase = (id, name, phase) =>
  eventually(async () => expect(phasesOf(await plans.get(id))[name]).toBe(phase));
const at = (name) => ({ cluster: 'lab', node: name });
const released = { rolling: { until: 'released' } };
const brief = { rolling: { holdSeconds: 0 } };

describe('evacuate', () => {
  it('moves the pods that kubectl drain would, but only with consent to what is lost, and waits until they have ended', async () => {
    const [first] = await pools.create('lossy', 2, {
      pods: 8,
      objects: (placed) => {
        const here = { ...placed, affinity: preferring('lossy-1') };
        const pinned = deployment('pinned', here);
        pinned.spec.template.metadata.annotations = { 'karpenter.sh/do-not-disrupt': 'true' };
        return [
          daemonSet('logs', placed),
          pod('static', {
            ...placed,
            nodeName: 'lossy-1',
            annotations: { 'kubernetes.io/config.mirror': 'hash' },
            nodeSelector: undefined,
            podSpec: { automountServiceAccountToken: false },
          }),
          pod('bare', { ...placed, nodeName: 'lossy-1' }),
          deployment('cache', { ...here, podSpec: { volumes: [{ name: 'scratch', emptyDir: {} }] } }),
          pinned,
          deployment('slow', { ...here, podSpec: { terminationGracePeriodSeconds: 600 } }),
          deployment('tolerant', { ...here, tolerations: [{ operator: 'Exists' }] }),
        ];
      },
    });
    const byKubectl = await plane.kubectl(
      'drain',
      first,
      '--dry-run=server',
      '--force',
      '--ignore-daemonsets',
      '--delete-emptydir-data',
    );
    const before = await podsOnNode('lossy', first);

    const refused = await plans.create(only(first));
    expect(refused.impact.evictions.map((each) => each.pod).sort()).toEqual(
      byKubectl.match(/(?<=evicting pod lossy\/)\S+/g).sort(),
    );
    expect(refused.blockers.map(({ subject, reason }) => [subject.name, reason.params.consent])).toEqual([
      ['bare', 'unownedPods'],
      ['cache', 'emptyDirData'],
      ['pinned', 'doNotEvict'],
    ]);
    expect(refused.blockers[0].reason.message).toBe(
      'lossy/bare has no owner, so nothing will create it again. Evicting needs consent (unownedPods).',
    );
    expect(refused.warnings).toMatchObject([
      { subject: { name: 'tolerant' }, reason: { code: 'evacuate_comes_back' } },
    ]);
    expect(outcomeOf(await plans.act(refused.id, 'apply'))).toBe('409 plan_blocked');

    const consent = { unownedPods: true, emptyDirData: true, doNotEvict: true };
    const { id, blockers } = await plans.do(refused.id, 'refresh', { consent });
    expect(blockers).toEqual([]);
    await plans.do(id, 'apply');
    await plans.until(id, { status: 'applying', evicted: { count: 5 }, draining: [{ remaining: 1 }] });
    const slow = before.find(({ metadata }) => metadata.labels?.app === 'slow');
    await plane.request('DELETE', `/api/v1/namespaces/lossy/pods/${slow.metadata.name}?gracePeriodSeconds=0`);

    expect(await plans.ended(id)).toMatchObject({ status: 'applied', evicted: { count: 5, unpredicted: 0 } });
    await eventually(async () =>
      expect(await appsOn('lossy', first)).toEqual(['logs', 'static', 'tolerant']),
    );
    expect([await pools.cordoned('lossy'), await taintsOn(plane, first)]).toEqual([[first], []]);
    await plans.revert(id);
    expect(await pools.cordoned('lossy')).toEqual([]);
  });

  it('empties a node that was closed already, under a budget, and fails only the node that is not empty in time', async () => {
    const [first, second] = await pools.create('shut', 3, {
      pods: 2,
      objects: (placed) => [
        deployment('free', { ...placed, affinity: preferring('shut-1') }),
        deployment('kept', { ...placed, affinity: preferring('shut-2') }),
        budget('kept', placed),
      ],
    });
    await plane.kubectl('taint', 'node', first, 'work:NoSchedule');
    const plan = await plans.run(
      only([first, second], { drainTimeoutSeconds: 5 }, { specs: ['work:NoSchedule'] }),
    );
    expect(plan).toMatchObject({
      impact: { drainStuck: true },
      steps: [{ status: 'unchanged' }, { status: 'failed', reason: { code: 'evacuate_timed_out' } }],
      draining: [{ waitingOn: [{ node: second, reason: { code: 'kube_eviction_blocked' } }] }],
    });
    expect([await appsOn('shut', first), await appsOn('shut', second)]).toEqual([[], ['kept']]);

    await plane.remove('/apis/policy/v1/namespaces/shut/poddisruptionbudgets/kept');
    await plans.do(plan.id, 'retry');
    expect(statusesOf(await plans.ended(plan.id))).toEqual(['unchanged', 'applied']);
    await plans.revert(plan.id);
    expect([await taintsOn(plane, first), await taintsOn(plane, second)]).toEqual([['work:NoSchedule'], []]);
  });

  it('refuses what does not go together, and needs the right to NoExecute', async () => {
    await pools.create('odd', 1);
    const window = { start: '02:00', end: '06:00', timeZone: 'Mars/Olympus' };
    const refusals = {
      evacuate_needs_closing: evacuating('odd', {}, { specs: ['a:NoExecute'] }),
      consent_needs_evacuate: tainting('odd', 'a:NoSchedule', { consent: { unownedPods: true } }),
      rolling_needs_evacuate: evacuating('odd', { ...brief, strategy: 'drain' }),
      rolling_needs_one_hold: evacuating('odd', { rolling: { batch: 2 } }),
      rolling_excludes: evacuating('odd', { ...brief, expiresAt: inSeconds(600) }),
      window_unknown_zone: evacuating('odd', { rolling: { holdSeconds: 1, window } }),
      start_in_past: evacuating('odd', { startAt: inSeconds(-60) }),
      start_after_expiry: evacuating('odd', { startAt: inSeconds(600), expiresAt: inSeconds(300) }),
    };
    for (const [code, input] of Object.entries(refusals))
      expect(outcomeOf(await plans.ask(input))).toBe(`400 ${code}`);
    const gentle = await mint(server, 'gentle', [{ role: 'editor', effects: ['NoSchedule'] }]);
    expect((await plans.ask(evacuating('odd', { strategy: 'direct' }), gentle)).status).toBe(201);
    expect((await plans.ask(evacuating('odd'), gentle)).status).toBe(403);
  });
});

describe('a start time', () => {
  it('holds any plan back until then, and is checked for rights, approval and harm again', async () => {
    const names = ['prompt', 'fired', 'ruled', 'grown', 'dropped'];
    for (const name of names) await pools.create(name, 1);
    const leaver = await mint(server, 'leaver', [{ role: 'editor' }]);
    const startAt = inSeconds(15);
    const [prompt, fired, ruled, grown, dropped] = await Promise.all([
      start(tainting('prompt', 'a:NoSchedule', { startAt })),
      start(tainting('fired', 'a:NoSchedule', { startAt }), leaver),
      start(tainting('ruled', 'a:PreferNoSchedule', { startAt })),
      start(tainting('grown', 'a:NoExecute', { startAt })),
      start(tainting('dropped', 'a:NoSchedule', { startAt })),
    ]);
    expect(await plans.act(prompt, 'apply')).toMatchObject({
      status: 202,
      body: { status: 'scheduled', startAt, nextWaveAt: startAt },
    });
    expect((await server.call('GET', '/maintenance')).items).toContainEqual(
      expect.objectContaining({
        planId: prompt,
        status: 'scheduled',
        nodes: [{ name: 'prompt-1', phase: null }],
      }),
    );
    await plans.do(dropped, 'cancel');
    await server.call('DELETE', `/tokens/${leaver.id}`);
    await server.call('POST', '/approval-rules', { name: 'Late', effects: ['PreferNoSchedule'] });
    await plane.create(pod('late', { namespace: 'grown', nodeName: 'grown-1' }));

    const [ran, ...stopped] = await Promise.all(
      [prompt, fired, ruled, grown, dropped].map((id) => plans.ended(id)),
    );
    expect([ran.status, ran.appliedAt >= startAt]).toEqual(['applied', true]);
    expect(stopped.map(({ status, outcome }) => [status, outcome.code, outcome.params.causeCode])).toEqual([
      ['failed', 'start_refused', 'applier_gone'],
      ['failed', 'start_refused', 'approval_required'],
      ['stale', 'plan_stale', undefined],
      ['cancelled', 'plan_cancelled_by', undefined],
    ]);
    expect(await Promise.all(names.map((name) => taintsOn(plane, `${name}-1`)))).toEqual([
      ['a:NoSchedule'],
      [],
      [],
      [],
      [],
    ]);
    const fresh = await plans.do(fired, 'refresh');
    expect([fresh.startAt, codesOf(fresh.warnings)]).toEqual([null, ['start_dropped']]);
  });

  it('that passed while the server was down is missed, and a plan outside its window waits for it', async () => {
    await pools.create('asleep', 1);
    const hourAhead = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(11, 16);
    const window = { start: hourAhead(2), end: hourAhead(3), timeZone: 'UTC' };
    const later = await start(evacuating('asleep', { rolling: { holdSeconds: 0, window } }));
    const missed = await start(evacuating('asleep', { startAt: inSeconds(3600) }));
    await server.stop();
    await change(`UPDATE plans SET next_wave_at = now() - interval '20 s'`, missed);
    server = await server.startAgain();

    expect(await plans.ended(missed)).toMatchObject({
      status: 'failed',
      outcome: { code: 'start_missed' },
      appliedAt: null,
    });
    expect(await plans.get(later)).toMatchObject({
      status: 'scheduled',
      nextWaveAt: expect.stringContaining(`T${window.start}:00`),
    });
    expect(await pools.cordoned('asleep')).toEqual([]);
    await plans.do(later, 'cancel');
  });
});

describe('a rolling plan', () => {
  it('runs on one approval, is steered by release, pause and skip, and keeps other plans off its nodes', async () => {
    const [first, second, third, fourth] = await pools.create('steer', 4);
    const effects = ['NoSchedule', 'NoExecute'];
    const [author, approver] = [
      await join(server, 'ana', [{ role: 'editor', effects }]),
      await join(server, 'ben', [{ role: 'approver', effects }]),
    ];
    await server.call('POST', '/approval-rules', { name: 'Evictions', effects: ['NoExecute'] });
    const { id, status } = await plans.create(evacuating('steer', released), author);
    expect(status).toBe('awaiting_approval');
    await plans.do(id, 'approve', {}, approver);
    await plans.do(id, 'apply', undefined, author);
    await untilPhase(id, first, 'out');
    expect(outcomeOf(await plans.act(id, 'release', at(second)))).toBe('409 node_not_out');
    expect(outcomeOf(await plans.act(id, 'release', at('nowhere')))).toBe('400 node_not_in_plan');
    expect((await plans.act(id, 'release', at(first), approver)).status).toBe(403);
    const uncordon = await plans.create(only(first, { strategy: 'direct' }, { cordon: false }));
    expect(outcomeOf(await plans.act(uncordon.id, 'apply'))).toBe('409 node_held');

    expect(await plans.do(id, 'pause', undefined, author)).toMatchObject({
      status: 'paused',
      outcome: { message: 'ana paused the plan.' },
    });
    await plans.do(id, 'release', at(first), author);
    await plans.do(id, 'skip', at(second), author);
    await plans.until(id, { status: 'paused', wave: 2 });
    expect(await pools.cordoned('steer')).toEqual([]);
    await plans.do(id, 'resume', {}, author);
    await untilPhase(id, third, 'out');
    await deleteRules();
    const rival = await plans.create(only(fourth, brief));
    expect(outcomeOf(await plans.act(rival.id, 'apply'))).toBe('409 node_held');

    await plans.do(id, 'cancel', undefined, author);
    const ended = await plans.ended(id);
    expect([ended.status, ...statusesOf(ended)]).toEqual([
      'cancelled',
      'applied',
      'skipped',
      'skipped',
      'skipped',
    ]);
    expect((await plans.changesOf(first, 'cordon'))[0]).toMatchObject({
      after: false,
      approver: 'ben',
      author: { type: 'user', name: 'ana' },
    });
    const rest = await plans.do(id, 'refresh');
    expect([Object.keys(phasesOf(rest)), rest.lateMatches]).toEqual([[second, third, fourth], []]);
  });

  it('leaves a cordon that is someone else’s, and what others have added', async () => {
    const [before, anew, ours] = await pools.create('theirs', 3);
    await plane.kubectl('cordon', before);
    const id = await start(
      evacuating(
        'theirs',
        { rolling: { batch: 3, until: 'released' } },
        { cordon: true, specs: ['work:NoSchedule'] },
      ),
    );
    await eventually(async () => inPhase(await plans.get(id), 'out').length === 3);
    await server.stop();
    await plane.kubectl('uncordon', anew);
    await plane.kubectl('cordon', anew);
    await plane.kubectl('taint', 'node', ours, 'other:NoSchedule');
    server = await server.startAgain();
    await plans.do(id, 'cancel');
    await plans.ended(id);
    expect(await pools.cordoned('theirs')).toEqual([before, anew]);
    expect(await Promise.all([before, anew, ours].map((name) => taintsOn(plane, name)))).toEqual([
      [],
      [],
      ['other:NoSchedule'],
    ]);
  });

  it('holds a node until it has rebooted or been replaced, and skips one that an autoscaler removes', async () => {
    const [rebooted, replaced, removed, scaledIn] = await pools.create('boot', 4);
    const id = await start(evacuating('boot', { rolling: { until: 'rebooted' } }));
    const waitsOf = async (index) => codesOf((await plans.get(id)).steps[index].maintenance.waitingFor);
    await eventually(async () => expect(await waitsOf(0)).toEqual(['wait_reboot']));
    await plane.remove(nodePath(removed));
    await pools.setReady(rebooted, 'Unknown', 'second');
    await eventually(async () => expect(await waitsOf(0)).toEqual(['wait_node_ready']));
    await pools.setReady(rebooted, 'True', 'second');

    await untilPhase(id, replaced, 'out');
    await plane.remove(nodePath(replaced));
    await eventually(async () => expect(await waitsOf(1)).toEqual(['wait_replacement']));
    await plane.create(node('boot-new', { labels: { pool: 'boot' } }));
    await untilPhase(id, scaledIn, 'out');
    await plane.kubectl('taint', 'node', scaledIn, 'ToBeDeletedByClusterAutoscaler=1:NoSchedule');

    const { status, steps } = await plans.ended(id);
    expect([status, ...steps.map((step) => `${step.status} ${step.reason?.code}`)]).toEqual([
      'applied',
      'applied undefined',
      'applied step_node_replaced',
      'skipped step_node_removed',
      'skipped step_node_removed',
    ]);
    expect(await pools.cordoned('boot')).toEqual([]);
  });

  it('does not start while a node is down, unless told to', async () => {
    const [down, target] = await pools.create('sick', 2);
    await pools.setReady(down, 'Unknown');
    const { id, warnings } = await plans.create(only(target, brief));
    expect(codesOf(warnings)).toEqual(['rolling_node_down']);
    await plans.do(id, 'apply');
    const paused = await plans.until(id, { status: 'paused' });
    expect([paused.outcome.message, paused.run.pausedAt, phasesOf(paused)]).toEqual([
      expect.stringContaining('sick-1 is not Ready'),
      null,
      { [target]: 'waiting' },
    ]);
    await plans.do(id, 'resume', { allowNodesDown: true });
    expect((await plans.ended(id)).status).toBe('applied');
    await plane.remove(nodePath(down));
  });

  it('pauses when a budget blocks for too long, names it only to those who may see it, and forces nothing', async () => {
    const [first] = await pools.create('firm', 2, {
      pods: 1,
      objects: (placed) => [
        deployment('db', { ...placed, affinity: preferring('firm-1') }),
        budget('db', placed),
      ],
    });
    const [{ metadata }] = await pools.podsOf('firm');
    const id = await start(only(first, { ...brief, drainTimeoutSeconds: 2 }));
    const paused = await plans.until(id, {
      status: 'paused',
      run: { pausedAt: { cluster: 'lab', name: first } },
    });
    expect(paused.outcome.message).toMatch(
      /^It paused at firm-1, and needs a person\. firm\/db-\S+ cannot be evicted yet\. A disruption budget blocks/,
    );
    const outsider = await mint(server, 'outsider', [{ role: 'viewer', namespaces: ['other'] }]);
    const seen = await plans.get(id, outsider);
    expect([seen.outcome.params.causeCode, codesOf(seen.steps[0].maintenance.waitingFor)]).toEqual([
      'wait_hidden',
      ['wait_hidden'],
    ]);
    expect(JSON.stringify(seen)).not.toContain(metadata.name);

    await plans.do(id, 'skip', at(first));
    expect(await plans.ended(id)).toMatchObject({
      status: 'applied',
      steps: [{ status: 'skipped', phase: 'done' }],
    });
    expect([await pools.cordoned('firm'), (await pools.podsOf('firm'))[0].metadata.uid]).toEqual([
      [],
      metadata.uid,
    ]);
  });

  it('waits for recovery, says who is down, and pauses when that takes too long', async () => {
    const [first, second] = await pools.create('ill', 3, {
      pods: 1,
      objects: (placed) => [deployment('app', { ...placed, affinity: preferring('ill-1') })],
    });
    await kubelets.stop();
    const id = await start(only([first, second], { rolling: { holdSeconds: 0, recoveryTimeoutSeconds: 3 } }));
    const paused = await plans
      .until(id, { status: 'paused' })
      .finally(() => (kubelets = startKubelets(plane)));
    expect([phasesOf(paused), paused.run.down, paused.outcome.message]).toEqual([
      { [first]: 'returning', [second]: 'waiting' },
      [{ cluster: 'lab', kind: 'Deployment', namespace: 'ill', name: 'app', predicted: true }],
      expect.stringContaining('Deployment ill/app has 0 of 1 pods ready'),
    ]);
    await plans.until(id, { status: 'paused', wave: 1, run: { down: [] } });
    await plans.do(id, 'cancel');
    expect(statusesOf(await plans.ended(id))).toEqual(['applied', 'skipped']);
  });

  it('simulates each batch afresh, and pauses before one that would do more than was confirmed', async () => {
    const [first, second] = await pools.create('grow', 2);
    const id = await start(evacuating('grow', released));
    await untilPhase(id, first, 'out');
    await plane.create(deployment('new', { namespace: 'grow', nodeSelector: { pool: 'grow' } }));
    await pools.untilReady('grow', 1);
    await plans.do(id, 'release', at(first));
    const grown = {
      status: 'paused',
      difference: [{ outages: [{ name: 'new' }] }],
      run: { pausedAt: { name: second } },
    };
    await plans.until(id, grown);
    await plans.do(id, 'resume', {});
    await plans.until(id, grown);
    expect(await pools.cordoned('grow')).toEqual([]);

    await plane.kubectl('delete', 'deployment', 'new', '-n', 'grow', '--cascade=foreground');
    await plans.do(id, 'resume', {});
    await untilPhase(id, second, 'out');
    await plans.do(id, 'release', at(second));
    expect(await plans.ended(id)).toMatchObject({ status: 'applied', difference: [] });
  });

  it('moves a workload that has come since the preview, if that harms nothing, and lets a Job finish', async () => {
    const [first, second] = await pools.create('come', 3, {
      pods: 2,
      objects: (placed) => [deployment('old', { ...placed, replicas: 2, affinity: onePerNode('old') })],
    });
    const id = await start(evacuating('come', { ...released, maxEvictions: 20 }));
    await untilPhase(id, first, 'out');
    const placed = { namespace: 'come', nodeSelector: { pool: 'come' } };
    await plane.create(deployment('new', { ...placed, replicas: 2, affinity: onePerNode('new') }));
    await plane.create(
      job('report', { namespace: 'come', nodeSelector: { 'kubernetes.io/hostname': second } }),
    );
    await pools.untilReady('come', 5);
    expect(await appsOn('come', second)).toContain('new');
    await plans.do(id, 'release', at(first));
    await eventually(async () => {
      const { maintenance } = (await plans.get(id)).steps[1];
      expect(codesOf(maintenance.waitingFor)).toEqual(['wait_finishing']);
    });
    const [left, ...others] = await podsOnNode('come', second);
    expect([left.metadata.labels['job-name'], others]).toEqual(['report', []]);
    await plane.patch(`${podsPath('come')}/${left.metadata.name}/status`, { status: { phase: 'Succeeded' } });
    await untilPhase(id, second, 'out');
    await plans.do(id, 'cancel');
    await plans.ended(id);
  });

  it('and another one, which start together, do not each take one of a workload’s two pods', async () => {
    await pools.create('duo', 4, {
      pods: 2,
      objects: (placed) => [deployment('web', { ...placed, replicas: 2, affinity: onePerNode('web') })],
    });
    const homes = (await pools.podsOf('duo')).map(({ spec }) => spec.nodeName);
    const verdict = await pools.witness('duo');
    // Both have chosen their batch by the time that either node is closed.
    const closing = new Set();
    const together = eventually(() => closing.size === 2, { intervalMs: 10 });
    webhook.judge = ({ name }) => (closing.add(name), together.then(() => undefined));
    const startAt = inSeconds(8);
    const ids = await Promise.all(homes.map((name) => start(only(name, { ...brief, startAt }))));
    const ended = await Promise.all(ids.map((id) => plans.ended(id)));
    expect(ended.map(({ status }) => status)).toEqual(['applied', 'applied']);
    expect(await verdict()).toMatchObject({ mostOut: 2, fewestReady: { web: 1 } });
  });

  it('pauses after a long absence, and before a node that an expiry would open', async () => {
    const [first, second] = await pools.create('absent', 2);
    const id = await start(
      evacuating('absent', { rolling: { until: 'released', recoveryTimeoutSeconds: 1 } }),
    );
    await untilPhase(id, first, 'out');
    await change(
      `UPDATE plans SET run = run || jsonb_build_object('attendedAt', now() - interval '1 day')`,
      id,
    );
    await plans.until(id, { status: 'paused', outcome: { params: { causeCode: 'wait_interrupted' } } });

    const expiring = await start(only(second, { strategy: 'direct', expiresAt: inSeconds(3600) }));
    await plans.ended(expiring);
    await plans.do(id, 'resume', {});
    await plans.do(id, 'release', at(first));
    await plans.until(id, { status: 'paused', outcome: { params: { causeCode: 'expiry_pending' } } });
    await plans.do(id, 'skip', at(second));
    expect(statusesOf(await plans.ended(id))).toEqual(['applied', 'skipped']);
  });

  it('pauses when it is restored from a backup, however young', async () => {
    const [name] = await pools.create('saved', 1);
    const id = await start(evacuating('saved', released));
    await untilPhase(id, name, 'out');
    const [file, databaseUrl] = [`${temporaryDirectory('backup')}/file`, await postgres.createDatabase()];
    const copied = [
      await runTaintdeck(['backup', file], { env: { DATABASE_URL: options.databaseUrl } }),
      await runTaintdeck(['restore', file], { env: { DATABASE_URL: databaseUrl } }),
    ];
    expect(copied).toMatchObject([{ status: 0 }, { status: 0 }]);
    const restored = await startTaintdeck({ ...options, databaseUrl });
    await plansOn(() => restored)
      .until(id, { status: 'paused', outcome: { params: { causeCode: 'wait_restored' } } })
      .finally(() => restored.stop());
    await plans.do(id, 'cancel');
    await plans.ended(id);
  });

  it('keeps its cluster from being removed, until a person gives up the node that is out', async () => {
    const [name] = await pools.create('lost', 1);
    const proxy = await startFaultProxy(plane.port);
    const other = await startTaintdeck({ databaseUrl: await postgres.createDatabase() });
    try {
      const own = plansOn(() => other);
      await other.call('POST', '/clusters', {
        name: 'lab',
        kubeconfig: plane.kubeconfigFor({ server: proxy.url }),
      });
      await other.untilLive('lab');
      const { id } = await own.create(evacuating('lost', released));
      await own.do(id, 'apply');
      await own.until(id, { steps: [{ phase: 'out' }] });
      await proxy.refuse();
      expect(outcomeOf(await other.request('DELETE', '/clusters/lab'))).toBe('409 cluster_has_node_out');
      await own.do(id, 'cancel');
      await own.do(id, 'skip', at(name));
      expect(await own.ended(id)).toMatchObject({ status: 'cancelled', steps: [{ status: 'conflict' }] });
      await other.call('DELETE', '/clusters/lab');
    } finally {
      await Promise.all([other.stop(), proxy.stop()]);
    }
  });

  it('does not end while a node cannot be given back, and says why', async () => {
    const [name] = await pools.create('frozen', 1);
    const id = await start(
      evacuating('frozen', { rolling: { until: 'released', recoveryTimeoutSeconds: 1 } }),
    );
    await untilPhase(id, name, 'out');
    webhook.judge = () => denial;
    await plans.do(id, 'cancel');
    expect((await plans.until(id, { status: 'paused' })).outcome.message).toContain('this pool is frozen');
    webhook.judge = () => undefined;
    expect([(await plans.ended(id)).status, await pools.cordoned('frozen')]).toEqual(['cancelled', []]);
  });

  it.each(['edit', 'giving back'])(
    'is finished by another replica when its own dies during the %s',
    async (moment) => {
      const pool = moment.replace(' ', '-');
      const [name] = await pools.create(pool, 1);
      standby = await startTaintdeck(options);
      const holding = moment === 'edit' && holdWriteTo(webhook, name);
      const id = await start(evacuating(pool, released));
      const release = async () => {
        await untilPhase(id, name, 'out');
        await plans.do(id, 'release', at(name));
      };
      if (!holding) await untilPhase(id, name, 'out');
      const [letThrough] = await Promise.all([holding || holdWriteTo(webhook, name), !holding && release()]);
      webhook.judge = () => undefined;
      letThrough();
      await server.stop('SIGKILL');
      server = standby;
      if (holding) await release();

      expect([(await plans.ended(id)).status, await pools.cordoned(pool)]).toEqual(['applied', []]);
      expect(await cordonsOf(plans, name)).toEqual([`cordon by ${id}`, `uncordon by ${id}`]);
    },
  );
});
