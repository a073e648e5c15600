import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  addWhileDown,
  borrowControlPlane,
  budget,
  deployment,
  eventually,
  limitedToken,
  markRunning,
  node,
  runTaintdeck,
  runtimeClass,
  startFaultProxy,
  startPostgres,
  startTaintdeck,
  temporaryDirectory,
} from '@taintdeck/lab';
import { parse, stringify } from 'yaml';

const team = { key: 'team', operator: 'Exists' };
const rule = { name: 'ml-only', selector: 'pool=ml', carry: 'team=ml:NoSchedule', toleratedBy: ['ml'] };
const nodes = [
  node('general', { labels: { pool: 'general' }, allocatable: { cpu: '4' } }),
  node('ml', { labels: { pool: 'ml' }, taints: ['team=ml:NoSchedule'] }),
];
const shop = (name, options = {}) => deployment(name, { namespace: 'shop', ...options });
const web = (options = {}) => shop('web', { requests: { cpu: '3' }, ...options });
const legacy = (options = {}) => shop('legacy', { nodeSelector: { pool: 'ml' }, ...options });
const yamlOf = (objects) => objects.map((each) => stringify(each)).join('---\n');
const named = ({ findings }) =>
  findings
    .filter(({ severity }) => severity !== 'info')
    .map((each) => `${each.cluster} ${each.rule} ${each.subject.name}`);

describe('against live clusters', () => {
  let plane, proxy, partialProxy, postgres, server, viewer, tenant;

  const run = (args, { token = viewer, input = '', env = {} } = {}) =>
    runTaintdeck(['check', ...args], {
      input,
      env: { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: token, ...env },
    });
  async function check(objects, flags = '--cluster eu', token = viewer) {
    const args = `-f - -o json --fail-on error ${flags}`.split(' ');
    const { status, stdout, stderr } = await run(args, { token, input: yamlOf(objects) });
    return { status, stdout, stderr, ...(stdout && JSON.parse(stdout)) };
  }

  beforeAll(async () => {
    [plane, postgres] = await Promise.all([borrowControlPlane(), startPostgres()]);
    proxy = await startFaultProxy(plane.port);
    server = await startTaintdeck({ databaseUrl: await postgres.createDatabase() });
    const masked = deployment('masked-app', { namespace: 'masked', runtimeClassName: 'fast' });
    for (const object of [...nodes, runtimeClass('fast'), web(), legacy(), masked])
      await plane.create(object);
    const kubeconfig = plane.kubeconfigFor({ server: proxy.url });
    await server.call('POST', '/clusters', { name: 'eu', kubeconfig, labels: { env: 'prod' } });
    await server.call('PUT', '/clusters/covert/snapshot', yamlOf([node('covert-1')]));
    await server.call('POST', '/pool-rules', rule);
    const mint = async (name, scope) =>
      (await server.call('POST', '/tokens', { name, grants: [{ role: 'viewer', ...scope }] })).token;
    [viewer, tenant] = [
      await mint('viewer'),
      await mint('tenant', { clusters: ['eu'], namespaces: ['shop'] }),
    ];
    await eventually(
      async () => (await plane.get('/api/v1/pods?fieldSelector=spec.nodeName=general')).items.length === 2,
    );
    await markRunning(plane);
    await server.untilLive('eu');
  });

  afterAll(() =>
    Promise.all([server?.stop(), proxy?.stop(), partialProxy?.stop(), plane?.stop(), postgres?.dispose()]),
  );

  it('reports only what the files introduce, in the shape of a check', async () => {
    const harmless = await check([web({ requests: { cpu: '3500m' } }), legacy({ requests: { cpu: '1' } })]);
    expect(harmless).toMatchObject({
      status: 0,
      complete: true,
      findings: [],
      workloads: [
        { cluster: 'eu', name: 'legacy', schedulableOn: [] },
        { cluster: 'eu', name: 'web', schedulableOn: ['general'], fitsNow: ['general'], notJudged: [] },
      ],
    });
    const harmful = await check(
      [
        web({ tolerations: [team] }),
        legacy({ nodeSelector: { pool: 'lm' } }),
        shop('new', { requests: { cpu: '5' } }),
      ],
      '--cluster eu --cluster covert',
    );
    expect([harmful.status, named(harmful)]).toEqual([
      1,
      [
        'covert unschedulable legacy',
        'covert forbidden-toleration web',
        'eu unschedulable legacy',
        'eu unschedulable new',
        'eu forbidden-toleration web',
      ],
    ]);
    expect(harmful.findings[4]).toMatchObject({
      code: 'finding_forbidden_toleration',
      message: expect.stringContaining('ml-only'),
      location: { file: 'stdin', line: 1 },
    });
    expect(harmful.stderr).toContain('covert is a snapshot of');
  });

  it('finds nothing in a dump of the cluster itself', async () => {
    const input = await plane.kubectl('get', 'nodes,deploy,rs,pods,ns,runtimeclass', '-A', '-o', 'yaml');
    const { status, stdout } = await run(['-f', '-', '--cluster', 'eu'], { input });
    expect([status, stdout.split('\n')[0]]).toEqual([0, 'The files introduce no finding in eu.']);
  });

  it('runs the command of the worked workflow', async () => {
    const { steps } = parse(readFileSync('deploy/examples/check-manifests.yml', 'utf8')).jobs.taintdeck;
    const checkout = temporaryDirectory('checkout');
    mkdirSync(join(checkout, 'manifests/shop'), { recursive: true });
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' } };
    writeFileSync(join(checkout, 'manifests/shop/web.yaml'), yamlOf([secret, web({ tolerations: [team] })]));
    const args = steps
      .at(-1)
      .run.split(' ')
      .slice(2)
      .map((word) => (word === 'manifests' ? join(checkout, word) : word));
    const { status, stdout } = await run(args, { env: { GITHUB_WORKSPACE: checkout } });
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /^::error file=manifests\/shop\/web.yaml,line=6,title=Taintdeck%3A forbidden-toleration::Deployment shop\/web in eu: /,
    );
  });

  it('leaves the sample fleet out of a selector, and checks it by name', async () => {
    await server.call('POST', '/sample-fleet');
    const checked = async (flags) => (await check([web()], flags)).clusters?.map(({ name }) => name);
    try {
      expect(await checked('--clusters env=prod')).toEqual(['eu']);
      expect(await check([web()], '--clusters env=staging')).toMatchObject({ status: 2 });
      expect(await checked('--cluster sample-staging')).toEqual(['sample-staging']);
    } finally {
      await server.call('DELETE', '/sample-fleet');
    }
  });

  it('answers the same in GraphQL, with the namespace that is given', async () => {
    const manifests = 'kind: Pod\nmetadata: {name: a}\nspec: {tolerations: [{key: team, operator: Exists}]}';
    const query = `mutation ($input: ManifestCheckInput!) { checkManifests(input: $input) { findings { rule line } } }`;
    const rulesIn = async (namespace) =>
      (await server.graphql(query, { input: { manifests, clusters: ['eu'], namespace } }, { token: viewer }))
        .data.checkManifests.findings;
    expect(await rulesIn('shop')).toContainEqual({ rule: 'forbidden-toleration', line: 1 });
    expect(await rulesIn('ml')).toEqual([{ rule: 'not-pinned', line: 1 }]);
  });

  it('tells a limited viewer what went unchecked, and nothing of what is hidden', async () => {
    const breaking = runtimeClass('fast', { nodeSelector: { pool: 'none' } });
    const term = {
      topologyKey: 'kubernetes.io/hostname',
      namespaceSelector: {},
      labelSelector: { matchLabels: { app: 'masked-app' } },
    };
    const shy = shop('shy', {
      affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } },
    });
    expect(named(await check([breaking, shy]))).toEqual([
      'eu unschedulable masked-app',
      'eu unschedulable shy',
    ]);
    const limited = await check([breaking, shy], '--clusters !none', tenant);
    expect(limited).toMatchObject({
      status: 2,
      complete: false,
      findings: [],
      workloads: [{ fitsNow: ['general'] }],
    });
    expect(limited.notes.map(({ code }) => code)).toEqual(['check_shared_hidden', 'check_affinity_hidden']);
    expect(limited.stdout).not.toMatch(/masked|covert/);

    const hidden = await check([deployment('masked-app', { namespace: 'masked' })], '--cluster eu', tenant);
    expect(hidden).toMatchObject({
      status: 2,
      workloads: [],
      stderr: expect.stringContaining('may not see the namespace masked in eu'),
    });
    expect(await check([web()], '--cluster eu', tenant)).toMatchObject({ status: 0, stderr: '' });
  });

  it.each([
    ['--clusters env=none', 'No cluster that you may see matches env=none'],
    ['--clusters=', 'The selector of clusters is empty'],
    ['--cluster covert', 'There is no cluster named covert'],
    ['--cluster eu --taint a:NoSchedule --all', '--taint does not go with --cluster'],
  ])('refuses %s', async (flags, message) => {
    expect(await check([web()], flags, tenant)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  it('does not pass a cluster that it cannot read in part, has never read, or has lost', async () => {
    const rules = [
      {
        apiGroups: ['', 'apps', 'batch'],
        resources: ['nodes', 'namespaces', 'deployments'],
        verbs: ['get', 'list', 'watch'],
      },
    ];
    const rbac = { apiVersion: 'rbac.authorization.k8s.io/v1', metadata: { name: 'gate-partial' } };
    await plane.create({ ...rbac, kind: 'ClusterRole', rules });
    const subjects = [{ kind: 'Group', name: 'system:authenticated' }];
    await plane.create({
      ...rbac,
      kind: 'ClusterRoleBinding',
      roleRef: { kind: 'ClusterRole', name: 'gate-partial' },
      subjects,
    });
    partialProxy = await startFaultProxy(plane.port);
    await addWhileDown(server, partialProxy, {
      name: 'partial',
      kubeconfig: plane.kubeconfigFor({ server: partialProxy.url, token: limitedToken }),
    });
    await server.untilLive('partial');
    await plane.kubectl('delete', 'clusterrolebinding,clusterrole', 'gate-partial');
    await proxy.refuse();
    await server.call('POST', '/clusters', {
      name: 'never',
      kubeconfig: plane.kubeconfigFor({ server: proxy.url }),
    });

    const { status, clusters, stdout } = await check(
      [web()],
      '--cluster eu --cluster never --cluster partial',
    );
    expect(status).toBe(2);
    expect(clusters.map(({ unknown }) => unknown.at(-1).code)).toEqual([
      'check_stale',
      'check_not_read',
      'check_kinds_unread',
    ]);
    expect(stdout).not.toContain('127.0.0.1');
  });
});

describe('without a server', () => {
  const check = (objects, flags) =>
    runTaintdeck(['check', '-f', '-', ...flags.split(' ')], { input: yamlOf(objects) });

  it('holds files to a rules file that lies among them', async () => {
    const directory = temporaryDirectory('manifests');
    writeFileSync(join(directory, 'rules.yaml'), stringify({ rules: [{ ...rule, clusters: ['eu'] }] }));
    writeFileSync(join(directory, 'web.yaml'), `# web\n${yamlOf([web({ tolerations: [team] })])}`);
    const flags = `-f ${directory} --fail-on error`;
    const ruled = `${flags} --rules ${directory}/rules.yaml`;
    const [unruled, assumed, other] = await Promise.all(
      [flags, `${ruled} -o sarif`, `${ruled} --cluster-name us`].map((each) => check(nodes, each)),
    );
    expect([unruled.status, assumed.status, other.status]).toEqual([0, 1, 0]);
    expect(unruled.stderr).toContain('rules.yaml:1: These are pool rules');
    expect(assumed.stderr).not.toContain('These are pool rules');
    expect(JSON.parse(assumed.stdout).runs[0].results[0]).toMatchObject({
      ruleId: 'forbidden-toleration',
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: expect.stringMatching(/web.yaml$/) },
            region: { startLine: 2 },
          },
        },
      ],
    });
  });

  it('fails for the harm of a taint or a loss, and says why', async () => {
    const two = [node('a', { labels: { zone: 'a' } }), node('b')];
    const podOn = (nodeName, owned = true) => ({
      kind: 'Pod',
      metadata: {
        name: `web-${nodeName}`,
        uid: nodeName,
        labels: { app: 'web' },
        ownerReferences: owned ? [{ kind: 'Deployment', name: 'web', controller: true }] : [],
      },
      spec: { nodeName },
      status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
    });
    const app = [...two, deployment('web', { replicas: 2 }), podOn('a'), podOn('b')];
    const taint = '--taint x:NoExecute --node a';
    const runs = await Promise.all(
      [
        [app, `${taint} --fail-on error`],
        [app, `${taint} --fail-on warning`],
        [[...app, budget('web', { minAvailable: 2 })], `${taint} --fail-on error`],
        [[...two, podOn('a', false)], '--without zone=a --fail-on error'],
        [app, '--taint x:NoExecute --all --fail-on error'],
        [[...two, deployment('web')], `${taint} --fail-on error`],
      ].map(([objects, flags]) => check(objects, `${flags} -o json`)),
    );
    expect(
      runs.map(({ status, stdout }) => [status, ...JSON.parse(stdout).harm.map(({ rule }) => rule)]),
    ).toEqual([
      [0, 'eviction'],
      [1, 'eviction'],
      [1, 'broken-budget', 'eviction'],
      [1, 'outage', 'lost-pod', 'stranded'],
      [1, 'outage', 'pending-replacement', 'stranded', 'eviction'],
      [1, 'unknown-impact'],
    ]);
    expect(runs[2].stderr).toBe(
      'taintdeck: the harm of the change reached --fail-on error:\n' +
        '  error  PodDisruptionBudget default/web: The disruption budget breaks: it loses 1 of 2 healthy pods, and allows 0.\n',
    );
  });
});
