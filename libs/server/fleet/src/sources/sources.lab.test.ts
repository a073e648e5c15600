import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { KubeconfigList, KubeReader } from '@taintdeck/kube';
import { argoSecret, clusterApiSecret, fleetOf, kubeconfigOf } from '@taintdeck/lab/kubeconfigs.test-kit';
import * as lab from '@taintdeck/lab';
import pg from 'pg';
import { roleOf, startClouds } from '../clusters/clouds.test-kit';

const { adminToken, eventually, limitedToken, pathOf } = lab;
const authority = lab.temporaryDirectory();
let hub;
let member;
let postgres;
let folder;
let databaseUrl;
let server;
const servers = [];

function certificate(name, subject, ...signing) {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
  const args = ['req', '-x509', ...key, '-subj', subject, '-out', `${name}.crt`, ...signing];
  execFileSync('openssl', args, { cwd: authority, stdio: 'pipe' });
  return ['crt', 'key'].map((ending) => readFileSync(join(authority, `${name}.${ending}`), 'base64'));
}

beforeAll(async () => {
  certificate('ca', '/CN=clients');
  [hub, member, postgres] = await Promise.all([
    lab.borrowControlPlane({ controllers: false }),
    lab.startControlPlane({ controllers: false, apiServerFlags: [`--client-ca-file=${authority}/ca.crt`] }),
    lab.startPostgres(),
  ]);
  for (const name of ['n1', 'n2']) await member.create(lab.node(name, { labels: { pool: 'general' } }));
});
beforeEach(async () => {
  folder = lab.temporaryDirectory();
  databaseUrl = await postgres.createDatabase();
});
afterEach(() => Promise.all(servers.splice(0).map((each) => each.stop('SIGKILL'))));
afterAll(() => Promise.all([hub?.stop(), member?.stop(), postgres?.dispose()]));

function write(name, content) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode: 0o700 });
  return path;
}
async function start(kubeconfigs, discover?, more = {}) {
  const env = { ...more, TAINTDECK_DISCOVER: discover, TAINTDECK_REPOLL_SECONDS: discover && '1' };
  servers.push((server = await lab.startTaintdeck({ databaseUrl, kubeconfigs, env })));
  return server;
}
async function query(text) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}
const on = ({ url, caData }, token = adminToken) => ({ server: url, caData, token });
const get = (name) => server.call('GET', `/clusters/${name}`);
const until = (name, fields) => eventually(async () => expect(await get(name)).toMatchObject(fields));
const names = async () => (await server.call('GET', '/clusters')).items.map(({ name }) => name);
const sources = async () => (await server.call('GET', '/cluster-sources')).items;
const untilSource = (name, errors, entries) =>
  eventually(async () => {
    const source = (await sources()).find((each) => each.name === name);
    expect([
      source.errors.map(({ code }) => code),
      source.entries.map(({ cluster, state, reason }) =>
        [cluster, state, reason?.code].filter(Boolean).join(' '),
      ),
    ]).toEqual([errors, entries]);
  });
const gone = { status: 'unreachable', error: { code: 'cluster_source_gone' } };
const mayEdit = async (name) =>
  (await server.call('POST', `/clusters/${name}/test`)).permissions.some(
    ({ allowed, purpose }) => allowed && purpose === 'edit',
  );
const starts = () => query('SELECT fence FROM cluster_leases ORDER BY cluster_id');

async function takeNodeOut(cluster) {
  const taints = [{ clusters: [cluster], pool: 'general', cordon: true }];
  const input = { reason: 'Kernel', taints, strategy: 'evacuate', rolling: { batch: 1, until: 'released' } };
  const { id } = await server.call('POST', '/plans', input);
  await server.call('POST', `/plans/${id}/apply`, {});
  const phases = async () => (await server.call('GET', `/plans/${id}`)).steps.map(({ phase }) => phase);
  await eventually(async () => expect(await phases()).toEqual(['out', 'waiting']));
  return async () => {
    await until(cluster, { status: 'live', error: { code: 'cluster_source_leaving' } });
    await server.call('POST', `/plans/${id}/release`, { cluster, node: 'n1' });
    await until(cluster, gone);
    expect(await phases()).toEqual(['done', 'waiting']);
    expect((await member.get('/api/v1/nodes')).items.filter(({ spec }) => spec.unschedulable)).toEqual([]);
    await server.call('POST', `/plans/${id}/cancel`, {});
  };
}

describe('kubeconfig files', () => {
  it('merges a list as kubectl does', async () => {
    write('first/ca.crt', Buffer.from(member.caData, 'base64'));
    write('second/token', limitedToken);
    const status = JSON.stringify({
      apiVersion: 'client.authentication.k8s.io/v1',
      kind: 'ExecCredential',
      status: { token: adminToken },
    });
    write('second/bin/plugin', `#!/bin/sh\necho '${status}'\n`);
    const exec = {
      apiVersion: 'client.authentication.k8s.io/v1',
      command: 'bin/plugin',
      interactiveMode: 'Never',
    };
    const context = (user) => ({ cluster: 'c', user });
    const paths = [
      join(folder, 'missing'),
      write('empty', ''),
      write(
        'first/config',
        kubeconfigOf({
          clusters: { c: { server: member.url, 'certificate-authority': 'ca.crt' } },
          contexts: { shadowing: context('both') },
          users: { both: { token: adminToken } },
        }),
      ),
      write(
        'second/config',
        kubeconfigOf({
          current: 'file',
          clusters: { c: { server: hub.url } },
          contexts: { shadowing: context('file'), whole: context('both') },
          users: {
            both: { token: limitedToken, as: 'someone' },
            file: { tokenFile: 'token' },
            plugin: { exec },
          },
        }),
      ),
      write(
        'third/config',
        kubeconfigOf({ current: 'whole', contexts: { file: context('file'), plugin: context('plugin') } }),
      ),
      join(folder, 'first/config'),
    ];
    const { kubectl: program } = await lab.findPrograms('kubernetes');
    const env = { HOME: folder, KUBECONFIG: paths.join(':') };
    const kubectl = (...args) => execFileSync(program, args, { env, encoding: 'utf8' }).trim();
    const { contexts, currentContext, faults } = await new KubeconfigList(paths).read();
    const ours = {};
    for (const { name, connection } of contexts) {
      const reader = new KubeReader(connection);
      ours[name] = [await reader.userName(), connection.server];
      reader.close();
    }
    const theirs = kubectl('config', 'get-contexts', '-o', 'name')
      .split('\n')
      .map((name) => [
        name,
        [
          kubectl('--context', name, 'auth', 'whoami', '-o', 'jsonpath={.status.userInfo.username}'),
          kubectl(
            '--context',
            name,
            'config',
            'view',
            '--minify',
            '-o',
            'jsonpath={.clusters[0].cluster.server}',
          ),
        ],
      ]);
    expect([ours, currentContext, faults]).toEqual([
      Object.fromEntries(theirs),
      kubectl('config', 'current-context'),
      [],
    ]);
    expect(Object.values(ours).map(([user]) => user)).toEqual(['admin', 'admin', 'limited', 'admin']);
  });

  it('follows tokens, addresses and contexts, and outlasts a broken file', async () => {
    const path = write('config', fleetOf({ eu: on(member, 'expired') }));
    await start([path]);
    await until('eu', { status: 'unreachable', error: { code: 'kube_unauthorized' } });
    const first = await starts();
    write('config', fleetOf({ eu: on(member) }));
    expect(await mayEdit('eu')).toBe(true);
    await server.untilLive('eu');
    await server.call('PATCH', '/clusters/eu', { labels: { env: 'prod' }, poolLabel: 'pool' });

    write('config', fleetOf({ eu: on(member) }).slice(0, 150));
    await untilSource(path, ['kubeconfig_cut_off'], ['eu watched']);
    await eventually(() => server.output().includes('keeps its last good state'));
    expect([(await get('eu')).status, await starts()]).toEqual(['live', first]);

    write('config', fleetOf({ us: on(hub) }));
    await server.untilLive('us');
    await until('eu', { ...gone, nodeCount: 2 });
    await untilSource(path, [], ['us watched', 'eu gone cluster_source_gone']);
    expect((await server.request('POST', '/clusters/eu/test')).text).toContain('cluster_source_gone');

    const proxy = await lab.startFaultProxy(member.port);
    write('config', fleetOf({ eu: on({ ...member, url: proxy.url }), us: on(hub) }));
    const kept = { status: 'live', error: null, replaced: false, labels: { env: 'prod' }, poolLabel: 'pool' };
    await until('eu', { ...kept, server: proxy.url });
    write('config', fleetOf({ eu: on(member), us: on(hub) }));
    await eventually(() => proxy.connections === 0);
    await proxy.stop();
    await until('eu', { ...kept, server: member.url });
    expect(await query(`SELECT FROM clusters WHERE name = 'eu'`)).toHaveLength(1);
  });

  it('holds a new context to the approval rules that select by label, until it is labelled', async () => {
    const path = write('config', fleetOf({ us: on(hub) }));
    await start([path]);
    await server.untilLive('us');
    await server.call('POST', '/approval-rules', { name: 'Production', clusterSelector: 'env=prod' });
    await server.call('POST', '/approval-rules', {
      name: 'US',
      clusters: ['us'],
      clusterSelector: 'env=prod',
    });
    write('config', fleetOf({ us: on(hub), eu: on(member) }));
    await eventually(async () => (await names()).includes('eu'));
    await server.untilLive('eu');
    const taints = [{ clusters: ['eu'], pool: 'general', specs: ['a:NoSchedule'] }];
    const draft = () => server.call('POST', '/plans', { reason: 'Keep off', taints });
    expect([(await get('us')).awaitsLabels, (await get('eu')).awaitsLabels]).toEqual([false, true]);
    const held = await draft();
    expect(held.status).toBe('awaiting_approval');
    expect(held.approvalReasons.map(({ params }) => params.name)).toEqual(['Production']);

    // The form of a cluster's settings sends its labels with every save.
    await server.call('PATCH', '/clusters/eu', { labels: {}, poolLabel: 'pool' });
    expect((await draft()).status).toBe('awaiting_approval');
    await server.call('PATCH', '/clusters/eu', { labels: { env: 'dev' } });
    expect([(await get('eu')).awaitsLabels, (await draft()).status]).toEqual([false, 'planned']);
    const { items } = await server.call('GET', '/access-log?action=cluster.relabelled');
    expect(items.map(({ details }) => [details.gained.approvalRules, details.lost.approvalRules])).toEqual([
      [[], ['Production']],
    ]);
  });

  it('gives back a node that is out when its context goes, and takes no further one', async () => {
    const path = write('config', fleetOf({ eu: on(member) }));
    await (await start([path])).untilLive('eu');
    const expectItBack = await takeNodeOut('eu');
    await member.kubectl('--kubeconfig', path, 'config', 'delete-context', 'eu');
    await expectItBack();
  });

  it('is collected by a replica that still has it, and shows how the replicas differ', async () => {
    const [mine, theirs] = ['a', 'b'].map((name) => write(name, fleetOf({ eu: on(member), us: on(hub) })));
    await (await start([mine])).untilLive('eu', 'us');
    const other = await start([theirs]);
    write('a', fleetOf({ us: on(hub) }));
    await eventually(() => servers[0].output().includes('no longer in its kubeconfig'));
    await eventually(async () => {
      const [{ holder }] = await query(
        `SELECT holder FROM cluster_leases JOIN clusters ON id = cluster_id WHERE name = 'eu'`,
      );
      expect(holder).toContain(`/${other.pid}/`);
      expect(await get('eu')).toMatchObject({ status: 'live', error: null });
    });
    expect((await sources()).map(({ replicas }) => replicas.length)).toEqual([1, 1]);
    write('b', fleetOf({ us: on(hub) }));
    await until('eu', gone);
  });

  it('starts on a directory whatever it holds, and says what it skipped', async () => {
    write('b.yaml', fleetOf({ default: on(member) }));
    write('broken.yaml', 'a: [');
    await (await start([folder])).untilLive('default');
    await server.call('POST', '/clusters', { name: 'pasted', kubeconfig: hub.kubeconfigText });
    write('a.yaml', fleetOf({ default: on(hub), pasted: on(hub) }));
    const entries = [
      'default skipped source_name_in_file',
      'pasted skipped source_name_taken',
      'default watched',
      'skipped kubeconfig_not_yaml',
    ];
    await untilSource(folder, [], entries);
    await server.stop();
    await start([folder]);
    await untilSource(folder, [], entries);
    await until('default', { status: 'live', server: member.url, replaced: false });

    const env = { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: lab.serverToken };
    const { stdout } = await lab.runTaintdeck(['clusters', 'sources'], { env });
    expect(stdout).toMatch(/default +skipped +\S+a\.yaml +\S+b\.yaml also has a context named default/);
    await server.call('DELETE', '/clusters/pasted');
    await eventually(
      async () => (await server.request('GET', '/clusters/pasted')).body.source === 'kubeconfig',
    );
    rmSync(join(folder, 'a.yaml'));
    await until('pasted', gone);
  });
});

describe('discovery', () => {
  const rbac = 'rbac.authorization.k8s.io';
  const put = async (object) => {
    const { status } = await hub.request('PUT', pathOf(object), object);
    if (status >= 300) await hub.create(object);
  };
  const listing = (group, resource) => ({ apiGroups: [group], resources: [resource], verbs: ['list'] });
  const allow = async (namespace, ...rules) => {
    const common = { apiVersion: `${rbac}/v1`, metadata: { name: 'discovery', namespace } };
    await put({ ...common, kind: 'Role', rules });
    const roleRef = { apiGroup: rbac, kind: 'Role', name: 'discovery' };
    await put({ ...common, kind: 'RoleBinding', roleRef, subjects: [{ kind: 'User', name: 'limited' }] });
  };
  const argo = (namespace, name, { url, caData }, token = adminToken, more = {}) =>
    argoSecret(name, url, { bearerToken: token, tlsClientConfig: { caData } }, { namespace, ...more });
  const startOn = (namespace, token = limitedToken) =>
    start([write('hub', fleetOf({ hub: on(hub, token) }))], `hub/${namespace}`);

  it('follows Argo CD’s Secrets with their labels, and loses nothing when one goes or the list fails', async () => {
    const secret = (labels, token?) => argo('argocd', 'eu', member, token, { labels });
    await allow('argocd', listing('', 'secrets'));
    await put(secret({ env: 'prod', tier: '1' }));
    await startOn('argocd');
    await until('eu', {
      status: 'live',
      source: 'discovered',
      labels: { env: 'prod', tier: '1' },
      nodeCount: 2,
    });
    expect((await server.request('DELETE', '/clusters/eu')).text).toContain('cluster_still_discovered');

    const patched = await server.call('PATCH', '/clusters/eu', { labels: { team: 'shop', tier: '2' } });
    expect(patched.labels).toEqual({ env: 'prod', team: 'shop', tier: '2' });
    const grants = [{ role: 'viewer', clusterSelector: 'env=prod' }];
    const { token } = await server.call('POST', '/tokens', { name: 'prod', grants });
    const seesIt = async () =>
      (await server.request('GET', '/clusters/eu', undefined, { token })).status === 200;
    expect(await seesIt()).toBe(true);
    const first = await starts();
    await put(secret({ env: 'staging', tier: '3' }, limitedToken));
    await eventually(async () => !(await mayEdit('eu')));
    const labels = { env: 'staging', team: 'shop', tier: '2' };
    expect([(await get('eu')).labels, await starts()]).toEqual([labels, first]);
    expect(await seesIt()).toBe(false);
    const { items } = await server.call('GET', '/access-log?action=cluster.relabelled');
    expect(items[0]).toMatchObject({
      actor: { type: 'system' },
      details: { before: patched.labels, after: labels },
    });
    await put(secret({ env: 'staging', tier: '3' }));
    await eventually(() => mayEdit('eu'));

    await allow('argocd');
    await server.stop();
    await startOn('argocd');
    await untilSource('hub/argocd', ['source_forbidden'], ['eu watched source_labels_overridden']);
    await server.untilLive('eu');
    await allow('argocd', listing('', 'secrets'));

    const expectItBack = await takeNodeOut('eu');
    await hub.remove(pathOf(secret({})));
    await expectItBack();
    await eventually(
      async () => (await query('SELECT FROM clusters WHERE credentials IS NOT NULL')).length === 0,
    );
    await put(secret({ env: 'staging' }));
    await until('eu', { status: 'live', error: null, labels });
    expect(await query(`SELECT FROM clusters WHERE name = 'eu'`)).toHaveLength(1);

    await put(argo('argocd', 'eu', member, adminToken, { annotations: { 'taintdeck/discover': 'false' } }));
    await until('eu', gone);
    await server.call('DELETE', '/clusters/eu');
    await untilSource('hub/argocd', [], []);
  });

  it('runs nothing for a Secret, adds a cluster once from two replicas, and shows admins what it skipped', async () => {
    const namespace = 'mixed';
    const proxy = await lab.startFaultProxy(hub.port);
    const ran = join(folder, 'ran');
    const secrets = [
      argoSecret(
        'b-command',
        member.url,
        { execProviderConfig: { command: 'touch', args: [ran] } },
        { namespace },
      ),
      argo(namespace, 'c-twin', { ...hub, url: proxy.url }),
      argo(namespace, 'eu', member),
      argo(namespace, 'hub', { url: `https://127.0.0.1:${await lab.freePort()}` }),
      clusterApiSecret(
        'file',
        fleetOf({ c: { server: member.url, tokenFile: write('token', adminToken) } }),
        { namespace },
      ),
    ];
    for (const secret of secrets) await put(secret);
    await Promise.all([startOn(namespace, adminToken), startOn(namespace, adminToken)]);
    await untilSource(
      'hub/mixed',
      [],
      [
        'b-command skipped source_command_refused',
        'c-twin skipped source_already_there',
        'eu watched',
        'hub skipped source_name_taken',
        'file skipped source_file_refused',
      ],
    );
    await server.untilLive('eu');
    await proxy.stop();
    expect([await names(), existsSync(ran), (await get('hub')).labels]).toEqual([['eu', 'hub'], false, {}]);
    expect((await server.call('GET', '/access-log?action=cluster.added')).items).toHaveLength(1);
    const shown = JSON.stringify([
      await sources(),
      await server.call('GET', '/access-log'),
      await query('SELECT * FROM clusters'),
    ]);
    expect(shown + server.output()).not.toContain(adminToken);
    const { token } = await server.call('POST', '/tokens', { name: 'viewer', grants: [{ role: 'viewer' }] });
    expect((await server.request('GET', '/cluster-sources', undefined, { token })).status).toBe(403);
  });

  it('waits for the labels of a Cluster API cluster, and follows its rotation', async () => {
    const [namespace, group] = ['fleet', 'cluster.x-k8s.io'];
    const secret = (subject) => {
      const [crt, key] = certificate('admin', subject, '-CA', 'ca.crt', '-CAkey', 'ca.key');
      const user = {
        ...on(member),
        token: undefined,
        'client-certificate-data': crt,
        'client-key-data': key,
      };
      return clusterApiSecret('edge', fleetOf({ 'edge-admin@edge': user }), { namespace });
    };
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    await hub.create({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `clusters.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved' } },
      spec: {
        group,
        scope: 'Namespaced',
        names: { kind: 'Cluster', plural: 'clusters' },
        versions: [{ name: 'v1beta2', served: true, storage: true, schema }],
      },
    });
    await allow(namespace, listing('', 'secrets'));
    const path = `/apis/${group}/v1beta2/namespaces/${namespace}/clusters`;
    const object = {
      apiVersion: `${group}/v1beta2`,
      kind: 'Cluster',
      metadata: { name: 'edge', labels: { env: 'prod' } },
    };
    await eventually(async () => (await hub.request('POST', path, object)).status === 201);
    await put(secret('/O=system:masters/CN=kubernetes-admin'));
    await startOn(namespace);
    await untilSource('hub/fleet', [], ['edge skipped source_labels_unread']);

    await allow(namespace, listing('', 'secrets'), listing(group, 'clusters'));
    await until('edge', { status: 'live', labels: { env: 'prod' } });
    await hub.patch(`${path}/edge`, { metadata: { labels: { zone: 'north' } } });
    await until('edge', { labels: { env: 'prod', zone: 'north' } });

    await allow(namespace, listing('', 'secrets'));
    await untilSource('hub/fleet', [], ['edge watched source_labels_unread']);
    await put(secret('/CN=rotated'));
    await eventually(async () => !(await mayEdit('edge')));
    expect((await get('edge')).labels).toEqual({ env: 'prod', zone: 'north' });
  });

  it('signs in to a cloud’s cluster as the server itself, at an allowed host only', async () => {
    const clouds = await startClouds();
    try {
      const { url, caData, port } = clouds.plane;
      const execProviderConfig = {
        command: 'argocd-k8s-auth',
        args: ['aws', '--cluster-name', 'prod', '--role-arn', roleOf('other')],
        env: { AWS_REGION: 'eu-west-1' },
      };
      const config = { execProviderConfig, tlsClientConfig: { caData } };
      await put(argoSecret('eks', url, config, { namespace: 'clouds' }));
      await put(argoSecret('elsewhere', member.url, config, { namespace: 'clouds' }));
      await start([write('hub', fleetOf({ hub: on(hub) }))], 'hub/clouds', {
        ...clouds.env,
        ...clouds.irsa,
        TAINTDECK_CLOUD_IDENTITY_HOSTS: `127.0.0.1:${port}`,
      });
      await untilSource('hub/clouds', [], ['eks watched', 'elsewhere skipped kube_cloud_host_not_allowed']);
      expect(await server.call('POST', '/clusters/eks/test')).toMatchObject({ user: roleOf('other') });
    } finally {
      await clouds.stop();
    }
  });

  it.each([
    ['argocd', 'works only in a pod'],
    ['hub/Argo CD', 'is neither'],
  ])('refuses to start with --discover %s', async (value, message) => {
    await expect(start([hub.kubeconfigPath], value)).rejects.toThrow(
      new RegExp(`exited with 2.*${message}`, 's'),
    );
  });
});
