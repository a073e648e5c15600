import { writeFileSync } from 'node:fs';
import { deployment, eventually, node, temporaryDirectory } from '@taintdeck/lab';
import { join, mint } from '@taintdeck/lab/people.test-kit';
import pg from 'pg';
import { fromNow, refusalOf, startFleet } from '../findings/findings.test-kit';

let fleet, server, database;
const taint = { key: 'dedicated', value: 'ml', effect: 'NoSchedule' };
const carry = 'dedicated=ml:NoSchedule';
const gpu = (name, taints = [carry]) => node(name, { taints, labels: { pool: 'gpu' } });
const setTaints = (name, taints) => fleet.plane.patch(`/api/v1/nodes/${name}`, { spec: { taints } });
const tolerating = (name, namespace) => deployment(name, { namespace, tolerations: [taint] });
const report = (from, more = '', how?) =>
  later().then(() => server.call('GET', `/report?from=${from}&${more}`, undefined, how));
const ruleIn = async (name, ...asked) => (await report(...asked)).rules.find((rule) => rule.name === name);
const history = async (query, how?) =>
  (await server.call('GET', `/finding-history?${query}`, undefined, how)).items;
const endings = (query, expected) =>
  eventually(async () => expect((await history(query)).map(({ ending }) => ending)).toEqual(expected));
const putRule = (rule) => server.call('PUT', `/pool-rules/${rule.name}`, rule);

/** An instant after all that has happened, once both clocks have passed it. The server's is only close to the database's. */
async function later() {
  const clocks = async () => [
    (await database.query('SELECT now()')).rows[0].now.getTime(),
    Date.parse((await server.call('GET', '/report?from=2020-01-01&to=2020-01-01')).madeAt),
  ];
  const instant = Math.max(...(await clocks())) + 2;
  await eventually(async () => Math.min(...(await clocks())) > instant, { intervalMs: 5 });
  return new Date(instant).toISOString();
}

beforeAll(async () => {
  fleet = await startFleet();
  server = fleet.server;
  database = new pg.Client(fleet.databaseUrl);
  await database.connect();
  for (const object of [gpu('g1'), gpu('g2'), node('w1'), tolerating('trainer', 'ml')])
    await fleet.plane.create(object);
  await fleet.connect('eu', { env: 'prod' });
  await server.call('POST', '/pool-rules', { name: 'gpu', selector: 'pool=gpu', carry });
});

afterAll(async () => {
  await Promise.all([database.end(), server.stop()]);
  await fleet.stop();
});

it('says that a rule held only for time in which it existed and the cluster was recorded', async () => {
  expect(await report(await later())).toMatchObject({
    summary: {
      message: 'In this period, the one rule held throughout. The record has no changes and no gaps.',
    },
    rules: [{ verdict: 'held', selectedNodes: true, blindSpots: [] }],
  });
  expect(await report(fromNow(-3600))).toMatchObject({
    rules: [{ verdict: 'held-in-part', seconds: { unknown: 0 } }],
    gaps: [{ reason: { code: 'report_gap_before_recording' } }],
  });
  expect((await report('2020-01-01', 'to=2020-03-31')).summary.code).toBe('report_summary_no_clusters');
});

it('has a breach too short for a finding, from the very instants that history has', async () => {
  const from = await later();
  await setTaints('g1', []);
  await setTaints('g1', [taint]);
  const [back, gone] = await eventually(async () => {
    const { items } = await server.call('GET', `/changes?since=${from}`);
    return items.length === 2 && items;
  });
  const seconds = (Date.parse(back.at) - Date.parse(gone.at)) / 1000;
  expect(await report(from)).toMatchObject({
    rules: [
      {
        verdict: 'broken',
        seconds: { breached: seconds },
        breaches: [{ from: gone.at, to: back.at, ongoing: false }],
      },
    ],
    totals: { changes: 2 },
    changesByPerson: ['lab', null].map((fieldManager) => ({ source: 'unnamed', actor: null, fieldManager })),
  });
});

it('keeps a muted finding with its mute, and reports it as excepted for as long as that lasted', async () => {
  await setTaints('g2', []);
  const { id } = await eventually(async () => (await fleet.findings('poolRule=gpu&name=g2'))[0]);
  await server.call('PUT', `/findings/${id}/mute`, { reason: 'Being rebuilt', until: fromNow(3600) });
  const from = await later();
  const mutes = [{ actor: { name: 'admin-token' }, reason: 'Being rebuilt' }];
  expect(await ruleIn('gpu', from)).toMatchObject({
    verdict: 'excepted',
    seconds: { held: 0, breached: 0 },
    breaches: [{ excepted: true, ongoing: true, mutes }],
  });
  await setTaints('g2', [{ ...taint, value: 'other' }]);
  await eventually(async () => (await ruleIn('gpu', from)).verdict === 'broken');
  await setTaints('g2', [taint]);
  await endings(`findingId=${id}&muted=true`, ['mended']);
  const { data } = await server.graphql(
    `{ findingHistory(findingId: "${id}") { items { mutes { actor { name } reason } } } }`,
  );
  expect(data.findingHistory.items).toEqual([{ mutes }]);
  expect(await history(`findingId=${id}&since=${await later()}`)).toEqual([]);
  await server.call('DELETE', '/pool-rules/gpu');
  expect((await database.query('SELECT FROM mute_periods WHERE ended_at > now()')).rowCount).toBe(0);
  expect(await ruleIn('gpu', from)).toMatchObject({ verdict: 'broken', deletedAt: expect.any(String) });
  expect(await ruleIn('gpu', await later())).toBeUndefined();
});

it("tells a rule's definitions apart, and says why each finding ended", async () => {
  const from = await later();
  const rule = { name: 'web', selector: '!pool', carry: 'web:NoSchedule', clusterSelector: 'env=prod' };
  await server.call('POST', '/pool-rules', rule);
  await endings('poolRule=web', [null]);
  await putRule({ ...rule, description: 'No new definition' });
  await putRule({ ...rule, carry: undefined, never: 'web' });
  await endings('poolRule=web', ['rule-changed']);
  await server.call('PATCH', '/clusters/eu', { labels: { env: 'test' } });
  const uncovered = await later();
  const { definitions, breaches } = await ruleIn('web', from);
  expect(definitions).toMatchObject([
    { carry: 'web:NoSchedule', seconds: { held: 0 } },
    { never: 'web', seconds: { breached: 0 } },
  ]);
  expect(breaches).toMatchObject([{ from: definitions[0].from, to: definitions[1].from }]);
  expect((await ruleIn('web', uncovered)).verdict).toBe('not-in-force');
  await putRule({ ...rule, clusterSelector: undefined });
  await endings('poolRule=web', [null, 'rule-changed']);
  await server.call('DELETE', '/pool-rules/web');
  await endings('poolRule=web', ['rule-deleted', 'rule-changed']);
});

it('joins the returns of a finding that flaps', async () => {
  await server.call('POST', '/pool-rules', { name: 'flap', clusters: ['dump'], carry });
  for (let round = 0; round < 24; round++) {
    await fleet.upload('dump', [gpu('f1', round % 2 === 0 ? [] : [carry])]);
    await fleet.findings('cluster=dump');
  }
  const periods = await history('poolRule=flap');
  expect(periods.map(({ occurrences }) => occurrences)).toEqual([3, ...Array(9).fill(1)]);
  const first = await server.call('GET', '/finding-history?poolRule=flap&limit=6');
  expect([...first.items, ...(await history(`poolRule=flap&cursor=${first.nextCursor}`))]).toEqual(periods);
  expect(await ruleIn('flap', await later())).toMatchObject({
    verdict: 'unknown',
    blindSpots: [{ cause: 'snapshot' }],
  });
  await fleet.upload('dump', [gpu('f1', [])]);
  await endings('poolRule=flap&limit=1', [null]);
  await server.call('DELETE', '/clusters/dump');
  await endings('poolRule=flap&limit=1', ['cluster-removed']);
});

it('shows a scoped auditor nothing of other namespaces, and no rule as held that these could break', async () => {
  const from = await later();
  await server.call('POST', '/pool-rules', {
    name: 'reserved',
    selector: 'pool=gpu',
    carry,
    toleratedBy: ['ml'],
  });
  expect(await ruleIn('reserved', from)).toMatchObject({ verdict: 'held-in-part', blindSpots: [] });
  await fleet.plane.create(tolerating('brief', 'covert'));
  await fleet.plane.remove('/apis/apps/v1/namespaces/covert/deployments/brief');
  await fleet.plane.create(tolerating('squatter', 'covert'));
  await endings('poolRule=reserved&name=squatter', [null]);
  const whole = await eventually(async () => {
    const { breaches } = await ruleIn('reserved', from);
    return breaches.length === 2 && breaches;
  });
  expect(whole.map(({ subject }) => subject.name)).toEqual(['brief', 'squatter']);
  const auditor = await fleet.holderOf({ role: 'auditor', namespaces: ['ml'] });
  const seen = await report(from, '', auditor);
  expect(seen).toMatchObject({ partial: true, totals: { changes: 0 } });
  expect(seen.rules[0]).toMatchObject({
    verdict: 'unknown',
    breachCount: 0,
    blindSpots: [{ cause: 'hidden-namespaces' }],
  });
  expect(JSON.stringify([seen, await history('', auditor)])).not.toContain('covert');
  const elsewhere = await fleet.holderOf({ role: 'auditor', clusters: ['us'] }, { role: 'viewer' });
  expect(await report(from, '', elsewhere)).toMatchObject({ clusters: [], totals: { changes: 0 } });
  expect(
    (await server.request('GET', '/report', undefined, await fleet.holderOf({ role: 'viewer' }))).status,
  ).toBe(403);
  expect(refusalOf(await server.request('GET', '/report?cluster=eu', undefined, elsewhere))).toBe(
    '404 cluster_not_found',
  );
});

it("counts a workload's breach once, and only under the definition that it broke", async () => {
  await putRule({ name: 'reserved', selector: 'pool=gpu', carry, toleratedBy: ['ml', 'covert'] });
  await endings('poolRule=reserved&name=squatter', ['rule-changed']);
  const breachesOf = async (name) =>
    (await ruleIn('reserved', fromNow(-3600))).breaches.filter(({ subject }) => subject.name === name);
  const { definitions } = await ruleIn('reserved', fromNow(-3600));
  expect(await breachesOf('squatter')).toMatchObject([{ to: definitions[1].from }]);
  await fleet.plane.remove('/apis/apps/v1/namespaces/covert/deployments/squatter');

  await fleet.plane.create(tolerating('guest', 'shop'));
  await endings('poolRule=reserved&name=guest', [null]);
  await fleet.plane.remove('/apis/apps/v1/namespaces/shop/deployments/guest');
  await endings('poolRule=reserved&name=guest', ['mended']);
  const [removed, added] = await eventually(async () => {
    const { items } = await server.call('GET', '/changes?namespace=shop');
    return items.length === 2 && items;
  });
  expect(await breachesOf('guest')).toMatchObject([{ from: added.at, to: removed.at }]);
});

it('counts changes by person and source, and lists decisions, in JSON, CSV and on the command line', async () => {
  const from = await later();
  const ana = await join(server, 'ana', [{ role: 'editor' }]);
  const ben = await join(server, 'ben', [{ role: 'approver' }]);
  const pipeline = await mint(server, 'pipeline', [{ role: 'editor' }], ana);
  await putRule({ name: 'reserved', selector: 'pool=gpu', carry, enforce: true });
  await setTaints('g1', []);
  await eventually(async () => (await report(from)).changesByPerson.some(({ source }) => source === 'rule'));
  await server.call('POST', '/approval-rules', { name: 'All' });
  const decide = async (key, verb, body, who?) => {
    const input = {
      reason: `=cmd|${key}`,
      taints: [{ clusters: ['eu'], nodes: ['w1'], specs: [`${key}:NoSchedule`] }],
    };
    const { id } = await server.call('POST', '/plans', input, ana);
    await server.call('POST', `/plans/${id}/${verb}`, body, who);
    if (verb === 'reject') return;
    await server.call('POST', `/plans/${id}/apply`, undefined, pipeline);
    await eventually(async () => (await server.call('GET', `/plans/${id}`)).status === 'applied');
  };
  await decide('a', 'approve', { comment: '好' }, ben);
  await decide('b', 'reject', {}, ben);
  await decide('c', 'break-glass', { reason: '@night, "urgent"' });
  await fleet.plane.patch('/api/v1/nodes/w1?fieldManager=kube-controller-manager', {
    spec: { unschedulable: true },
  });
  await server.call('POST', '/pool-rules', { name: 'urgent', never: 'x', enforce: true });
  await server.call('POST', '/pool-rules/urgent/break-glass', { reason: 'Audit' });
  await server.call('DELETE', '/pool-rules/urgent');
  await server.call('POST', '/sample-fleet');
  const made = await eventually(async () => {
    const reply = await report(from);
    return reply.changesBySource.some(({ source, count }) => source === 'controller' && count === 1) && reply;
  });
  expect(made).toMatchObject({
    clusters: ['eu'],
    totals: { approved: 1, rejected: 1, brokenGlass: 2 },
    decisions: [
      {
        decision: 'approved',
        actor: { name: 'ben' },
        author: { name: 'ana' },
        comment: '好',
        clusters: ['eu'],
      },
      { decision: 'rejected', planStatus: 'cancelled' },
    ],
    brokenGlass: [
      { actor: { name: 'admin-token' }, comment: '@night, "urgent"' },
      { poolRule: 'urgent', planId: null, comment: 'Audit', clusters: ['eu'] },
    ],
  });
  expect(made.notes.map(({ code }) => code)).toContain('report_without_samples');
  expect(made.changesByPerson.filter(({ author }) => author)).toMatchObject([
    {
      source: 'plan',
      count: 2,
      actor: { type: 'token', name: 'pipeline', owner: 'ana' },
      author: { type: 'user', name: 'ana' },
    },
    { source: 'rule', count: 1, poolRule: 'reserved', author: { name: 'admin-token' } },
  ]);
  expect(JSON.stringify(made)).not.toContain('principalId');
  const short = await report(from, 'limit=1');
  expect([short.totals, short.decisions.length]).toEqual([made.totals, 1]);
  expect(short.notes).toContainEqual(
    expect.objectContaining({ params: { list: 'decisions', shown: 1, total: 2 } }),
  );

  const [csv, text, periods] = await Promise.all([
    fleet.cli(['report', '--from', from, '-o', 'csv']),
    fleet.cli(['report', '--from', from]),
    fleet.cli(['findings', 'history', '--pool-rule', 'gpu', '--muted']),
  ]);
  expect(csv.stdout).toMatch(/^\uFEFFsection,rule,/);
  expect(csv.stdout).toContain(`,'=cmd|c,"'@night, ""urgent"""\r\n`);
  expect(text.stdout).toMatch(/ana's token pipeline +ana +plan +2 +taints 2/);
  expect(periods.stdout).toMatch(
    /mended +eu +Node g2 +pool-rule gpu +muted by token admin-token: Being rebuilt/,
  );
  expect((await server.call('GET', '/access-log?action=report.exported')).items).toHaveLength(1);
});

it('does not take a cluster that nobody collected for watched once it has been removed', async () => {
  const path = `${temporaryDirectory()}/kubeconfig`;
  writeFileSync(path, fleet.plane.kubeconfigFor({ name: 'left' }));
  await server.stop();
  server = await server.startAgain({ kubeconfigs: [path] });
  await server.untilLive('left');
  await server.call('POST', '/pool-rules', { name: 'left', clusters: ['left'], never: 'spot' });
  await server.stop();
  server = await server.startAgain({ kubeconfigs: [] });
  const period = [await later(), `cluster=left&to=${await later()}`];
  await server.call('DELETE', '/clusters/left');
  expect(await ruleIn('left', ...period)).toMatchObject({ verdict: 'unknown', seconds: { held: 0 } });
});

it('calls unknown the time in which the server was down, and the time that retention has removed', async () => {
  const from = await later();
  await server.stop();
  server = await server.startAgain();
  await server.untilLive('eu');
  const made = await report(from, 'cluster=eu');
  expect(made).toMatchObject({
    rules: [{ verdict: 'unknown' }],
    gaps: [{ reason: { code: 'gap_not_running' } }],
  });
  expect(made.rules[0].seconds.unknown).toBe(made.gaps[0].seconds);

  await server.stop();
  server = await server.startAgain({ env: { TAINTDECK_RETENTION_DAYS: '0.000001' } });
  await endings('cluster=eu&state=ended', []);
  expect((await server.call('GET', '/finding-history?cluster=eu')).keptSince).toMatchObject([
    { pruned: true },
  ]);
  expect(await ruleIn('gpu', fromNow(-3600), 'cluster=eu')).toMatchObject({
    verdict: 'unknown',
    seconds: { held: 0 },
    blindSpots: [{ cause: 'pruned' }],
  });
});
