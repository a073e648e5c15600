import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join as joinPath } from 'node:path';
import * as lab from '@taintdeck/lab';
import { argoSecret } from '@taintdeck/lab/kubeconfigs.test-kit';
import { join, mint, outcomeOf } from '@taintdeck/lab/people.test-kit';
import pg from 'pg';
import { Webhook } from 'standardwebhooks';
import { parse } from 'yaml';

const { eventually, node, receiverSecret } = lab;
const signingSecret = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;
const document = `clusters:
  - name: eu
    labels: { env: prod, tier: 1 }
    poolLabel: pool
    comparisonOperators: true
    admission: { PodNodeSelector: yes }
    admissionPolicy: { groupPrefix: 'oidc:' }
groups:
  - name: sre
    grants:
      - { role: editor, clusterSelector: env=prod, taintKeys: [gpu] }
approvalRules:
  - { name: Production, clusterSelector: env=prod, nodesOver: 0 }
rules:
  - { name: gpu, selector: pool=gpu, carry: 'gpu:NoSchedule', enforce: true }
channels:
  - name: pager
    kind: webhook
    url: { env: PAGER_URL }
    secret: { file: secrets/pager }
`;
let plane, postgres, receiver, server;

function folderOf(files) {
  const folder = lab.temporaryDirectory();
  for (const [name, text] of Object.entries({ 'secrets/pager': `${signingSecret}\n`, ...files })) {
    mkdirSync(dirname(joinPath(folder, name)), { recursive: true });
    writeFileSync(joinPath(folder, name), text);
  }
  return folder;
}

const cli = (args, env = {}, input?) =>
  lab.runTaintdeck(args, {
    env: { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: lab.serverToken, PAGER_URL: receiver.url, ...env },
    input,
  });
const post = (text, more = {}, how?, query = '') =>
  server.request('POST', `/settings-file${query}`, { files: [{ name: 'f', text }], ...more }, how);
const problemsOf = ({ body }) =>
  body.details.problems.map(({ code, params }) => `${params.line} ${params.causeCode ?? code}`);
const briefly = ({ body }) => body.changes.map(({ list, name, outcome }) => `${list} ${name} ${outcome}`);
const exported = async () => (await server.request('GET', '/settings-file')).text;
const logged = async () => (await server.call('GET', '/access-log?limit=1000')).items;
const taintsOn = async (name) => (await plane.get(`/api/v1/nodes/${name}`)).spec.taints ?? [];
const upload = (name) => server.call('PUT', `/clusters/${name}/snapshot`, JSON.stringify(node('n')));

beforeAll(async () => {
  [plane, postgres, receiver] = await Promise.all([
    lab.borrowControlPlane({ name: 'eu' }),
    lab.startPostgres(),
    lab.startReceiver(),
  ]);
  await plane.create(node('g1', { labels: { pool: 'gpu' } }));
});
afterAll(async () => {
  receiver?.stop();
  await Promise.all([plane?.stop(), postgres?.dispose()]);
});

describe('apply and export', () => {
  let file, databaseUrl;
  beforeAll(async () => {
    databaseUrl = await postgres.createDatabase();
    server = await lab.startTaintdeck({
      databaseUrl,
      kubeconfigs: [plane.kubeconfigPath],
      env: { ONLY_ON_THE_SERVER: receiver.url },
    });
    await server.untilLive('eu');
    file = joinPath(folderOf({ 'all.yaml': document }), 'all.yaml');
  });
  afterAll(() => server?.stop());

  it('shows a diff without secrets, and saves nothing in a dry run', async () => {
    const before = [await exported(), await logged()];
    const { status, stdout, stderr } = await cli(['apply', '-f', file, '--dry-run']);
    expect([status, stderr]).toEqual([
      0,
      'The rule gpu is not enforced in eu until a second person has approved it.\n',
    ]);
    expect(stdout).toContain('~ cluster eu changed\n+     labels.env: prod\n+     labels.tier: "1"\n');
    expect(stdout).toContain('-     comparisonOperators: false\n+     comparisonOperators: true\n');
    expect(stdout).toContain('+     grants: {role: editor, clusterSelector: env=prod, taintKeys: [gpu]}\n');
    expect(stdout).toContain('+     url: (a new value, not shown)\n');
    expect(stdout).toMatch(/nothing was saved: 4 created, 1 changed, 0 deleted, 0 unchanged.\n$/);
    expect([await exported(), await logged()]).toEqual(before);
  });

  it('applies every list as its route would, once, when several apply at the same time', async () => {
    const earlier = (await logged()).length;
    const runs = await Promise.all([1, 2, 3].map(() => cli(['apply', '-f', file, '-o', 'json'])));
    expect(runs.map(({ stdout }) => JSON.parse(stdout).changes.length).sort()).toEqual([0, 0, 5]);
    const entries = await logged();
    expect(
      entries
        .slice(0, -earlier || undefined)
        .map(({ action }) => action)
        .sort(),
    ).toEqual([
      'admission-policy.changed',
      'approval-rule.created',
      'cluster.changed',
      'cluster.relabelled',
      'group.changed',
      'notification-channel.created',
      'pool-rule.created',
    ]);
    expect(entries.find(({ action }) => action === 'cluster.relabelled').details.gained).toEqual({
      grants: [{ type: 'group', name: 'sre', role: 'editor' }],
      approvalRules: ['Production'],
    });
    expect(await server.call('GET', '/clusters/eu')).toMatchObject({
      labels: { env: 'prod', tier: '1' },
      settings: { poolLabel: 'pool', comparisonOperators: true, admission: { PodNodeSelector: true } },
    });
    expect((await server.call('GET', '/clusters/eu/admission-policy/settings')).groupPrefix).toBe('oidc:');
    const everything = JSON.stringify([runs, entries, await exported(), server.output()]);
    expect([everything.includes(receiverSecret), everything.includes(signingSecret)]).toEqual([false, false]);
  });

  it("holds an enforced rule to the same document's approval rule", async () => {
    const { enforcement } = await server.call('GET', '/pool-rules/gpu');
    expect(enforcement).toMatchObject({ status: 'awaiting_approval', by: { name: 'admin-token' } });
    expect(await taintsOn('g1')).toEqual([]);
    const { body } = await post('approvalRules: []', { prune: true, dryRun: true });
    expect(body.notes).toMatchObject([
      { code: 'settings_rule_leaves_approval', params: { name: 'gpu', clusters: 'eu' } },
    ]);
  });

  it('signs with the secret that it was given, and with the last one too after a change', async () => {
    const [{ id }] = (await server.call('GET', '/notification-channels')).items;
    const next = `whsec_${Buffer.alloc(24, 9).toString('base64')}`;
    const secrets = [{ channel: 'pager', field: 'secret', value: next }];
    const { body } = await post(document, { secrets });
    expect(body.changes).toEqual([
      { list: 'channels', name: 'pager', outcome: 'changed', fields: [], secrets: ['secret'] },
    ]);
    await server.call('POST', `/notification-channels/${id}/test`);
    const sent = receiver.requests.at(-1);
    for (const secret of [signingSecret, next])
      expect(new Webhook(secret).verify(sent.body, sent.headers)).toHaveProperty('type');
  });

  it('applies its own export without a secret, and changes and logs nothing', async () => {
    const before = await logged();
    const { stdout: text } = await cli(['export']);
    expect(Object.keys(parse(text))).toEqual(['clusters', 'groups', 'approvalRules', 'rules', 'channels']);
    expect(await cli(['apply', '-f', '-', '--prune'], { PAGER_URL: undefined }, text)).toMatchObject({
      status: 0,
      stdout: 'No changes. 5 unchanged.\n',
    });
    expect(await logged()).toEqual(before);
    expect((await server.graphql('{ exportSettings }')).data.exportSettings).toBe(text);
    expect((await cli(['rules', 'apply', '-f', '-'], {}, text)).stdout).toBe('gpu unchanged\n');
  });

  it('names every problem with its line, and keeps none of what was valid', async () => {
    const before = [await exported(), await logged()];
    const reply = await post(`groups:
  - { name: fine, grants: [{ role: viewer }] }
  - { name: typo, grants: [{ role: viewer, cluster: [eu] }] }
  - name: scoped
    grants:
      - { role: viewer }
      - { role: admin, clusters: [eu] }
  - { name: fine, grants: [] }
  - { name: none }
approvalRules:
  - { name: blank, clusterSelector: ' ' }
  - { name: effect, effects: [NoExec] }
rules:
  - { name: never-gpu, never: gpu }
channels:
  - { name: inline, kind: slack, url: '${receiver.url}' }
  - { name: theirs, kind: slack, url: { env: ONLY_ON_THE_SERVER } }
  - { name: pager, kind: slack }
  - { name: nowhere, kind: slack }
clusters:
  - { name: eu, labels: { 'no good': x } }
  - { name: ue }
  - { name: "nul", poolLabel: "\\0" }
`);
    expect(outcomeOf(reply)).toBe('400 settings_invalid');
    expect(problemsOf(reply)).toEqual([
      '3 rules_file_unknown_field',
      '7 admin_takes_no_scopes',
      '8 settings_name_repeated',
      '9 settings_field_missing',
      '11 cluster_selector_blank',
      '12 settings_field_invalid',
      '14 rule_contradiction',
      '16 settings_secret_inline',
      '17 settings_secret_needed',
      '18 settings_channel_kind',
      '19 settings_url_missing',
      '21 cluster_label_invalid',
      '22 settings_cluster_missing',
      '23 invalid_text',
    ]);
    expect(reply.text).not.toContain(receiverSecret);
    expect([await exported(), await logged()]).toEqual(before);
  });

  it('saves nothing when a reference cannot be resolved, and says so beside the other problems', async () => {
    const before = await exported();
    const edited = joinPath(folderOf({ 'a.yaml': document.replace('env: prod', 'env: dev') }), 'a.yaml');
    const unset = await cli(['apply', '-f', edited], { PAGER_URL: '' });
    expect([unset.status, unset.stderr]).toEqual([
      2,
      expect.stringContaining('line 19: the environment variable PAGER_URL'),
    ]);
    const folder = folderOf({
      'a.yaml': 'channels:\n- { name: new, kind: slack, url: { file: nowhere } }',
      'b.json': '{"groups": [{"name": "x", "grants": [{"role": "owner"}]}]}',
    });
    const { status, stderr } = await cli(['apply', '-f', folder]);
    expect([status, ...stderr.trimEnd().replaceAll(`${folder}/`, '').split('\n')]).toEqual([
      2,
      expect.stringMatching(/^b.json, line 1: grants\[0\].role is not valid/),
      'a.yaml, line 2: nowhere does not exist.',
      'taintdeck: Nothing was changed, because the settings have 2 problems.',
    ]);
    expect(await exported()).toBe(before);
  });

  it('applies only the changes that a dry run showed', async () => {
    const text = 'groups: [{ name: sre, grants: [] }]';
    const { resourceVersion } = (await post(text, { dryRun: true })).body;
    await server.call('PUT', '/groups/sre', { grants: [{ role: 'auditor' }] });
    expect(outcomeOf(await post(text, {}, undefined, `?resourceVersion=${resourceVersion}`))).toBe(
      '409 changed_since_read',
    );
    const again = (await post(text, { dryRun: true })).body.resourceVersion;
    expect(briefly(await post(text, {}, undefined, `?resourceVersion=${again}`))).toEqual([
      'groups sre changed',
    ]);
  });

  it('keeps the last admin, also in a dry run, and lets the role move within one document', async () => {
    await post('groups: [{ name: admins, grants: [{ role: admin }] }]');
    await join(server, 'ann', [], ['admins', 'owners']);
    for (const dryRun of [true, false])
      expect(problemsOf(await post('groups: []', { prune: true, dryRun }))).toEqual(['1 last_admin']);
    const moved = await post('groups: [{ name: owners, grants: [{ role: admin }] }]', { prune: true });
    expect(briefly(moved)).toEqual(['groups owners created', 'groups admins deleted', 'groups sre deleted']);
    expect(moved.body.changes[1].fields).toContainEqual({ field: 'members', before: '[ann]', after: null });
  });

  it('loses neither of two approval rules that share a name', async () => {
    // As the first release could store them.
    const { id } = await server.call('POST', '/approval-rules', { name: 'Twin', nodesOver: 0 });
    const client = new pg.Client(databaseUrl);
    await client.connect();
    await client
      .query(
        "INSERT INTO approval_rules (id, name, clusters, effects, nodes_over) VALUES ('twin', 'Twin', '{}', '{}', 2)",
      )
      .finally(() => client.end());
    await server.call('PUT', `/approval-rules/${id}`, { name: 'Twin', nodesOver: 1 });
    const text = await exported();
    expect(text).toContain('# Some of these share a name');
    expect(parse(text).approvalRules).toHaveLength(3);
    expect(problemsOf(await post(text))).toEqual([expect.stringContaining('settings_name_repeated')]);
    expect(problemsOf(await post('approvalRules: [{ name: Twin, nodesOver: 3 }]', { prune: true }))).toEqual([
      '1 settings_approval_rule_ambiguous',
    ]);
    const { body } = await post('approvalRules: [{ name: Twin, nodesOver: 2 }]');
    expect(body).toMatchObject({ changes: [], notes: [{ code: 'settings_approval_rule_twin' }] });
    expect(await exported()).toBe(text);
  });

  it('takes a pool label that no node has, and says so', async () => {
    const { body } = await post('clusters: [{ name: eu, poolLabel: pol }]');
    expect(body.notes).toMatchObject([{ code: 'pool_label_on_no_node', params: { label: 'pol' } }]);
  });

  it("leaves a cluster's unwritten fields, and replaces a written one whole", async () => {
    await post('clusters: [{ name: eu, poolLabel: null, admission: {}, admissionPolicy: {} }]');
    expect(parse(await exported()).clusters).toEqual([
      {
        name: 'eu',
        labels: { env: 'prod', tier: '1' },
        poolLabel: null,
        comparisonOperators: true,
        admission: {},
        admissionPolicy: {},
      },
    ]);
    const { body } = await post('clusters: [{ name: eu, labels: {} }, { name: later }]', {
      dryRun: true,
      skipMissingClusters: true,
    });
    expect(body.notes.map(({ code }) => code)).toEqual([
      'settings_cluster_leaves_approval',
      'settings_cluster_skipped',
    ]);
  });

  it('prunes only the lists that are written, never a cluster, and not past unread subdirectories', async () => {
    const folder = folderOf({ 'a.yaml': 'clusters: []\nchannels: []', 'teams/ml/b.yaml': 'rules: []' });
    const refused = await cli(['apply', '-f', folder, '--prune']);
    expect([refused.status, refused.stderr]).toEqual([
      2,
      expect.stringMatching(/teams.ml.b\.yaml .*--recursive/),
    ]);
    const { stdout, stderr } = await cli(['apply', '-f', folder, '-R', '--prune']);
    expect(stdout.match(/^- \w.*/gm)).toEqual(['- rule gpu deleted', '- channel pager deleted']);
    expect(stderr).toContain('stay as they are: eu.');
    expect(parse(await exported())).toMatchObject({
      clusters: [{ name: 'eu', labels: { env: 'prod' } }],
      groups: [{ name: 'owners' }],
      approvalRules: [{}, {}, {}],
      rules: [],
      channels: [],
    });
  });

  it('resumes an enforced rule whose token has ended, in the name of whoever applies it next', async () => {
    const text = 'rules: [{ name: ssd, selector: pool=ssd, carry: ssd:NoSchedule, enforce: true }]';
    const enforcement = async () => (await server.call('GET', '/pool-rules/ssd')).enforcement;
    const old = await mint(server, 'last-year', [{ role: 'admin' }]);
    await post(text, {}, { token: old.token });
    expect((await post(text)).body).toMatchObject({ changes: [], unchanged: 1 });
    await server.call('DELETE', `/tokens/${old.id}`);

    const fields = [{ field: 'enforcement', before: 'barred', after: 'resumed' }];
    expect((await post('rules: []')).body.changes).toEqual([]);
    expect((await post(text, { dryRun: true })).body).toMatchObject({
      changes: [{ name: 'ssd', outcome: 'changed', fields }],
      unchanged: 0,
    });
    expect(await enforcement()).toMatchObject({ status: 'barred', by: { name: 'last-year' } });
    const described = text.replace('name: ssd,', 'name: ssd, description: Fast,');
    expect((await post(described)).body.changes).toMatchObject([
      { fields: [{ field: 'description' }, ...fields] },
    ]);
    expect(await enforcement()).toMatchObject({ status: 'awaiting_approval', by: { name: 'admin-token' } });
    expect((await logged())[0]).toMatchObject({ action: 'enforcement.resumed', target: 'ssd' });
    expect((await post(described)).body.changes).toEqual([]);
  });

  it('takes the example document', async () => {
    await upload('prod-eu');
    const example = ['apply', '-f', 'deploy/examples/settings.yaml', '--dry-run', '-o', 'json'];
    const { stdout } = await cli(example, { SLACK_URL: receiver.url });
    expect(
      JSON.parse(stdout)
        .changes.map(({ name }) => name)
        .sort(),
    ).toEqual(['On-call', 'Production', 'gpu-for-ml', 'prod-eu', 'sre']);
  });

  it('is for admins only, over GraphQL too', async () => {
    const { token } = await mint(server, 'editor', [{ role: 'editor' }, { role: 'auditor' }]);
    expect((await post('rules: []', {}, { token })).status).toBe(403);
    expect((await server.request('GET', '/settings-file', undefined, { token })).status).toBe(403);
    const query = `mutation { applySettings(input: { files: [{ name: "f", text: "groups: [{ name: g, grants: [] }]" }] }) { changes { name } } }`;
    expect((await server.graphql(query, {}, { token })).errors[0].extensions.status).toBe(403);
    expect((await server.graphql(query)).data.applySettings.changes).toEqual([{ name: 'g' }]);
  });
});

describe("the server's own file", () => {
  const started = [];
  const start = async (text, { env, ...options } = {}) => {
    const path = joinPath(folderOf({ 'settings.yaml': text }), 'settings.yaml');
    const variables = { TAINTDECK_SETTINGS_FILE: path, PAGER_URL: receiver.url, ...env };
    started.push(await lab.startTaintdeck({ ...options, env: variables }));
    return (server = started.at(-1));
  };
  afterEach(() => Promise.all(started.splice(0).map((each) => each.stop())));

  it('is applied once by replicas that start together, enforces its rules, and prunes when asked', async () => {
    const options = { databaseUrl: await postgres.createDatabase(), kubeconfigs: [plane.kubeconfigPath] };
    const text = document.replace(
      'clusterSelector: env=prod, nodesOver',
      'clusterSelector: env=bank, nodesOver',
    );
    await Promise.all([start(text, options), start(text, options)]);
    const entries = (await logged()).filter(({ actor }) => actor.name === 'settings-file');
    expect(entries.map(({ action }) => action).sort()).toEqual(
      [...new Set(entries.map(({ action }) => action))].sort(),
    );
    expect(entries).toHaveLength(7);
    await eventually(async () =>
      expect(await taintsOn('g1')).toEqual([{ key: 'gpu', effect: 'NoSchedule' }]),
    );

    await start('groups: []', options);
    expect(parse(await exported()).groups).toHaveLength(1);
    await start('groups: []', { ...options, env: { TAINTDECK_SETTINGS_PRUNE: 'true' } });
    expect(parse(await exported())).toMatchObject({ groups: [], rules: [{ name: 'gpu' }] });
  });

  it('labels a cluster in the transaction that adds it, on the embedded database too', async () => {
    await start(document);
    expect(server.output()).toContain('There is no cluster named eu yet');
    const added = await server.call('POST', '/clusters', { name: 'eu', kubeconfig: plane.kubeconfigText });
    expect(added.labels).toEqual({ env: 'prod', tier: '1' });
    expect((await upload('other')).labels).toEqual({});
    expect(briefly(await post(await exported()))).toEqual([]);
  });

  it("lays its labels over a discovered cluster's, and exports only its own", async () => {
    const address = `https://${new URL(receiver.url).host}`;
    const labels = { env: 'prod', team: 'shop' };
    await plane.create(argoSecret('us', address, { bearerToken: 't' }, { namespace: 'default', labels }));
    const text = 'clusters: [{ name: us, labels: { env: prod, tier: 1 } }]';
    await start(text, {
      databaseUrl: await postgres.createDatabase(),
      kubeconfigs: [plane.kubeconfigPath],
      env: { TAINTDECK_DISCOVER: 'eu/default', TAINTDECK_REPOLL_SECONDS: '1' },
    });
    const labelsAre = (expected) =>
      eventually(async () => expect((await server.call('GET', '/clusters/us')).labels).toEqual(expected));
    await labelsAre({ ...labels, tier: '1' });
    expect(parse(await exported()).clusters[1].labels).toEqual({ env: 'prod', tier: '1' });
    expect([briefly(await post(text)), briefly(await post(await exported()))]).toEqual([[], []]);

    await plane.kubectl('label', '--overwrite', 'secret/cluster-us', 'env=dev', 'team=pay');
    await labelsAre({ env: 'prod', team: 'pay', tier: '1' });
    await server.call('POST', '/approval-rules', { name: 'Production', clusterSelector: 'env=prod' });
    const { body } = await post('clusters: [{ name: us, labels: {} }]');
    expect(body.notes).toMatchObject([
      { code: 'settings_cluster_leaves_approval' },
      { code: 'settings_own_file' },
    ]);
    await labelsAre({ env: 'dev', team: 'pay' });
  });

  it('stops the start when it is invalid or unreadable, and names each cause', async () => {
    const databaseUrl = await postgres.createDatabase();
    const invalid = start(document.replace('tier: 1', 'tier: a b'), {
      databaseUrl,
      env: { PAGER_URL: undefined },
    });
    await expect(invalid).rejects.toThrow(
      /exited with 2:[^]*line 3: .*tier.*line 19: the environment variable PAGER_URL/,
    );
    const absent = start('', { databaseUrl, env: { TAINTDECK_SETTINGS_FILE: '/nowhere.yaml' } });
    await expect(absent).rejects.toThrow(/exited with 2:[^]*nowhere.yaml: No such file/);
  });
});
