import {
  applyPlan,
  approvePlan,
  createPlan,
  createToken,
  exportAccessLog,
  getCluster,
  getPlan,
  getWorkload,
  listAccessLog,
  listUsers,
  operations,
  revertPlan,
} from '@taintdeck/contract';
import {
  deployment,
  eventually,
  node,
  borrowControlPlane,
  startPostgres,
  startTaintdeck,
} from '@taintdeck/lab';
import { transportNames, transportsOf } from '@taintdeck/lab/transports.test-kit';
import { join, mint } from '@taintdeck/lab/people.test-kit';
import { allEffects, byHolder, holders, team } from './rights/holders.test-kit';

const [mine, theirs] = ['ml/a', 'web/a'].map((key) => ({ key, operator: 'Exists', effect: 'NoSchedule' }));
const clusters = ['prod-eu'];
const taintPlan = (name, edit, more = {}) => ({
  reason: 'Test',
  taints: [{ clusters, nodes: [name].flat(), ...edit }],
  ...more,
});
const taint = (name, ...specs) => [createPlan, { body: taintPlan(name, { specs }) }];
const tolerate = (namespace, edit) => [
  createPlan,
  {
    body: {
      reason: 'Test',
      tolerations: [{ clusters, kind: 'Deployment', namespace, name: 'app', ...edit }],
    },
  },
];
const workloadIn = (namespace) => [
  getWorkload,
  { params: { cluster: 'prod-eu', kind: 'Deployment', namespace, name: 'app' } },
];
const onPlan = (operation, prepare) => [operation, async () => ({ params: { id: await prepare() } })];

let plane, postgres, server, transports, appliedId;
const tokens = {};

const planned = async (spec, who?) =>
  (await server.call('POST', '/plans', taintPlan('ml-1', { specs: [spec] }), who)).id;
const untilApplied = (id) =>
  eventually(async () => (await server.call('GET', `/plans/${id}`)).status === 'applied');

// What each request is found to need. The rules themselves are in rights/who-may.test.ts.
// Y is allowed, n is refused with 403, and - is hidden with 404. The columns are the holders, in order.
// prettier-ignore
const table = [
  //                                        admin editor evictor nodes spaces both split abroad approver deputy auditor viewer tenant nobody
  ['see the cluster',                        'Y     Y      Y       Y     Y      Y    Y     -      Y        Y      Y       Y      Y      n', getCluster, { params: { name: 'prod-eu' } }],
  ['see a workload in ml',                   'Y     Y      Y       Y     Y      Y    Y     -      Y        Y      Y       Y      Y      n', ...workloadIn('ml')],
  ['see a workload in shop',                 'Y     Y      Y       Y     -      -    Y     -      Y        Y      Y       Y      -      n', ...workloadIn('shop')],
  ['see a plan',                             'Y     Y      Y       Y     Y      Y    Y     -      Y        Y      Y       Y      Y      n', ...onPlan(getPlan, () => appliedId)],
  ['add ml/a to an ml node',                 'Y     Y      Y       Y     n      Y    Y     -      n        n      n       n      n      n', ...taint('ml-1', 'ml/a:NoSchedule')],
  ['add it to both nodes',                   'Y     Y      Y       n     n      n    n     -      n        n      n       n      n      n', ...taint(['ml-1', 'web-1'], 'ml/a:NoSchedule')],
  ["remove another team's taint",            'Y     Y      Y       n     n      n    n     -      n        n      n       n      n      n', ...taint('ml-1', 'web/held:NoSchedule-')],
  ["overwrite another team's taint",         'Y     Y      Y       n     n      n    n     -      n        n      n       n      n      n', createPlan, { body: taintPlan('ml-1', { specs: ['web/held=new:NoSchedule'], overwrite: true }) }],
  ['remove a key that is NoSchedule',        'Y     Y      Y       Y     n      Y    Y     -      n        n      n       n      n      n', ...taint('ml-1', 'ml/mild-')],
  ['remove a key that is also NoExecute',    'Y     n      Y       n     n      Y    n     -      n        n      n       n      n      n', ...taint('ml-1', 'ml/harsh-')],
  ['drain',                                  'Y     n      Y       n     n      Y    n     -      n        n      n       n      n      n', createPlan, { body: taintPlan('ml-1', { specs: ['ml/a:NoExecute'] }, { strategy: 'drain' }) }],
  ['cordon',                                 'Y     Y      Y       n     n      n    n     -      n        n      n       n      n      n', createPlan, { body: taintPlan('ml-1', { cordon: true }) }],
  ['tolerate ml/b in ml',                    'Y     Y      Y       n     Y      Y    n     -      n        n      n       n      n      n', ...tolerate('ml', { add: [{ ...mine, key: 'ml/b' }] })],
  ["set a list that keeps another's entry",  'Y     Y      Y       n     Y      Y    n     -      n        n      n       n      n      n', ...tolerate('ml', { set: [theirs] })],
  ['set a list that drops it',               'Y     Y      Y       n     n      n    n     -      n        n      n       n      n      n', ...tolerate('ml', { set: [mine] })],
  ['set a list that moves it',               'Y     Y      Y       n     n      n    n     -      n        n      n       n      n      n', ...tolerate('ml', { set: [theirs, mine] })],
  ["apply an admin's plan for ml/mild",      'Y     Y      Y       Y     n      Y    Y     -      n        n      n       n      n      n', ...onPlan(applyPlan, () => planned('ml/mild:NoSchedule'))],
  ["apply an admin's plan for web/held",     'Y     Y      Y       n     n      n    n     -      n        n      n       n      n      n', ...onPlan(applyPlan, () => planned('web/held=old:NoSchedule'))],
  ['revert a plan for web/applied',          'Y     Y      Y       n     n      n    n     -      n        n      n       n      n      n', ...onPlan(revertPlan, () => appliedId)],
  ['approve a plan for an ml node',          'Y     n      n       n     n      n    n     n      Y        n      n       n      n      n', ...onPlan(approvePlan, () => planned('ml/a:NoExecute'))],
  ['read the access log',                    'Y     n      n       n     n      n    n     n      n        n      Y       n      n      n', listAccessLog, {}],
  ['export it',                              'Y     n      n       n     n      n    n     n      n        n      Y       n      n      n', exportAccessLog, {}],
  ['list users',                             'Y     n      n       n     n      n    n     n      n        n      n       n      n      n', listUsers, {}],
  ['make a token that sees everything',      'Y     Y      Y       n     n      n    Y     n      Y        Y      Y       Y      n      n', createToken, { body: { name: 'made', grants: holders.viewer } }],
];

beforeAll(async () => {
  [plane, postgres] = await Promise.all([
    borrowControlPlane({ name: 'prod-eu', controllers: false }),
    startPostgres(),
  ]);
  const taints = [
    'ml/mild:NoSchedule',
    'ml/harsh:NoSchedule',
    'ml/harsh:NoExecute',
    'web/held=old:NoSchedule',
  ];
  await plane.create(node('ml-1', { labels: { team: 'ml' }, taints }));
  await plane.create(node('web-1', { labels: { team: 'web' } }));
  for (const namespace of ['ml', 'shop'])
    await plane.create(deployment('app', { namespace, tolerations: [mine, theirs] }));
  server = await startTaintdeck({
    databaseUrl: await postgres.createDatabase(),
    kubeconfigs: [plane.kubeconfigPath],
  });
  await server.untilLive('prod-eu');
  transports = await transportsOf(server);
  for (const [name, grants] of Object.entries(holders)) tokens[name] = await mint(server, name, grants);
  appliedId = await planned('web/applied:NoSchedule');
  await server.call('POST', `/plans/${appliedId}/apply`);
  await untilApplied(appliedId);
  await server.call('POST', '/approval-rules', { name: 'Evictions', effects: ['NoExecute'] });
});

afterAll(() => Promise.all([server?.stop(), plane?.stop(), postgres?.dispose()]));

const markOf = (outcome) => ({ ok: 'Y', 403: 'n', 404: '-' })[outcome.split(' ')[0]] ?? outcome;

describe.each(transportNames)('in %s', (transport) => {
  it.each(table)('who may %s', async (_action, marks, operation, input) => {
    const names = Object.keys(holders);
    const markFor = async (name, request) =>
      markOf((await transports[transport](operation, request, tokens[name])).outcome);
    const found =
      typeof input === 'function' ? [] : await Promise.all(names.map((name) => markFor(name, input)));
    let request;
    for (const name of names.slice(found.length)) {
      // Whoever was allowed has used the plan up.
      if (!request || found.at(-1) === 'Y') request = await input();
      found.push(await markFor(name, request));
    }
    expect(byHolder(found)).toEqual(byHolder(marks.split(/ +/)));
  });
});

it('refuses every operation of the contract to a stranger, and to each role that its rule leaves out', async () => {
  const leftOut = {
    'signed-in': [],
    read: ['nobody'],
    audit: ['nobody', 'viewer', 'editor', 'approver'],
    edit: ['nobody', 'viewer', 'auditor', 'approver'],
    approve: ['nobody', 'viewer', 'auditor', 'editor'],
    'edit-or-approve': ['nobody', 'viewer', 'auditor'],
    admin: ['nobody', 'viewer', 'auditor', 'editor', 'approver'],
  };
  for (const operation of operations.filter(({ access }) => access !== 'public')) {
    const outcomeFor = async (who) =>
      `${operation.name} ${(await transports.REST(operation, {}, who)).outcome}`;
    expect(await outcomeFor({ token: null })).toBe(`${operation.name} 401 not_signed_in`);
    for (const name of leftOut[operation.access])
      expect(await outcomeFor(tokens[name])).toBe(`${operation.name} 403 role_required`);
  }
});

describe.each(transportNames)('rights that change, in %s', (transport) => {
  const attempt = async (operation, id, who) =>
    (await transports[transport](operation, { params: { id } }, who)).outcome;
  const relabel = async (value) => {
    await plane.patch('/api/v1/nodes/ml-1', { metadata: { labels: { team: value } } });
    await eventually(
      async () => (await server.call('GET', '/nodes?search=ml-1')).items[0].labels.team === value,
    );
  };

  it("are checked on the node's present labels at apply and at revert", async () => {
    const done = await planned(`ml/done-${transport}:NoSchedule`, tokens.nodes);
    expect(await attempt(applyPlan, done, tokens.nodes)).toBe('ok');
    await untilApplied(done);
    const waiting = await planned('ml/waiting:NoSchedule', tokens.nodes);
    await relabel('web');
    const outcomes = [
      await attempt(applyPlan, waiting, tokens.nodes),
      await attempt(revertPlan, done, tokens.nodes),
    ];
    await relabel('ml');
    expect(outcomes).toEqual(['403 grant_lacks_node', '403 grant_lacks_node']);
    expect(JSON.stringify((await plane.get('/api/v1/nodes/ml-1')).spec)).not.toContain('ml/waiting');
  });

  it("bind a token to its creator's present grants, and to its creator's person", async () => {
    const lead = await join(server, `lead-${transport}`, [
      { ...team, effects: allEffects },
      { role: 'approver' },
    ]);
    const token = await mint(server, 'pipeline', [team, { role: 'approver' }], lead);
    expect(await attempt(approvePlan, await planned('ml/a:NoExecute', lead), token)).toMatch(/^403 /);
    const waiting = await planned('ml/waiting:NoSchedule', token);
    await server.call('PATCH', `/users/${lead.id}`, { grants: [{ ...team, taintKeys: ['ml/other'] }] });
    expect(await attempt(applyPlan, waiting, token)).toBe('403 token_creator_lacks_right');
  });
});
