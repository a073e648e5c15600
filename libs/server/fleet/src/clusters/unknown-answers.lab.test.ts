import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as lab from '@taintdeck/lab';
import { supportingKinds } from '@taintdeck/scheduling';
import pg from 'pg';

const { eventually } = lab;
const rbac = 'rbac.authorization.k8s.io';
const read = ['get', 'list', 'watch'];
const releasedRules = [
  { apiGroups: [''], resources: ['nodes', 'pods'], verbs: [...read, 'patch'] },
  { apiGroups: ['node.k8s.io'], resources: ['runtimeclasses'], verbs: read },
  {
    apiGroups: ['apps'],
    resources: ['deployments', 'statefulsets', 'daemonsets', 'replicasets'],
    verbs: [...read, 'patch'],
  },
  { apiGroups: ['batch'], resources: ['cronjobs', 'jobs'], verbs: [...read, 'patch'] },
  { apiGroups: ['policy'], resources: ['poddisruptionbudgets'], verbs: read },
  { apiGroups: [''], resources: ['namespaces'], resourceNames: ['kube-system'], verbs: ['get'] },
  { apiGroups: [''], resources: ['pods/eviction'], verbs: ['create'] },
];
let plane;
let postgres;
let databaseUrl;
let server;

const answersOf = ({ unknownAnswers }) =>
  unknownAnswers.map(({ code }) => code.replace('cluster_unknown_', ''));
const upload = (name, ...items) =>
  server.call('PUT', `/clusters/${name}/snapshot`, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));

beforeAll(async () => {
  [plane, postgres] = await Promise.all([
    lab.borrowControlPlane({ controllers: false }),
    lab.startPostgres(),
  ]);
  databaseUrl = await postgres.createDatabase();
  server = await lab.startTaintdeck({ databaseUrl });
});
afterAll(() => Promise.all([server?.stop(), plane?.stop(), postgres?.dispose()]));

it('follows and edits a cluster with the released role, and shows the rights that complete it', async () => {
  const name = 'older';
  await plane.create(lab.node('n1'));
  await plane.create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name } });
  await plane.create({
    apiVersion: `${rbac}/v1`,
    kind: 'ClusterRole',
    metadata: { name },
    rules: releasedRules,
  });
  await plane.kubectl(
    'create',
    'clusterrolebinding',
    name,
    `--clusterrole=${name}`,
    `--serviceaccount=default:${name}`,
  );
  const kubeconfig = plane.kubeconfigFor({ token: await plane.tokenFor('default', name) });
  await server.call('POST', '/clusters', { name: 'eu', kubeconfig });
  await server.untilLive('eu');

  const cluster = await server.call('GET', '/clusters/eu');
  expect(answersOf(cluster)).toEqual(['volumes', 'namespaces', 'priorities', 'pools']);
  expect(cluster.unknownKinds).not.toContain('NodePool');
  const plan = await server.call('POST', '/plans', {
    reason: 'Test',
    taints: [{ clusters: ['eu'], nodes: ['n1'], specs: ['a:NoSchedule'] }],
  });
  await server.call('POST', `/plans/${plan.id}/apply`, {});
  await eventually(async () =>
    expect((await plane.get('/api/v1/nodes/n1')).spec.taints).toContainEqual({
      key: 'a',
      effect: 'NoSchedule',
    }),
  );

  const file = join(lab.temporaryDirectory(), 'rights.yaml');
  const env = { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: lab.serverToken };
  writeFileSync(file, (await lab.runTaintdeck(['clusters', 'rights', 'eu'], { env })).stdout);
  await plane.kubectl('apply', '-f', file);
  await eventually(async () =>
    expect(await server.call('GET', '/clusters/eu')).toMatchObject({
      status: 'live',
      unreadable: [],
      unknownAnswers: [],
      rightsToAdd: null,
    }),
  );
  expect((await server.call('GET', '/changes?type=gap')).items).toEqual([]);
});

describe('a snapshot', () => {
  it('does not know the kinds that its files lack, while a sample knows all', async () => {
    expect(answersOf(await upload('bare', lab.node('n1')))).toEqual(['pods', 'volumes', 'namespaces']);
    expect(await server.call('GET', '/clusters/bare/nodes/n1')).toMatchObject({ free: null });
    const withPod = await upload('bare', lab.node('n1'), lab.pod('web', { nodeName: 'n1' }));
    expect(answersOf(withPod)).toEqual(['volumes', 'namespaces']);
    const { items } = await server.call('POST', '/sample-fleet');
    expect(items.map(({ unknownKinds }) => unknownKinds)).toEqual([[], [], []]);
  });

  it('of format 1 knows no supporting kind, and no pods if it has none', async () => {
    await upload('old', lab.node('n1'));
    const client = new pg.Client(databaseUrl);
    await client.connect();
    await client.query(`UPDATE cluster_leases SET health = (health - 'format') || '{"unknownKinds": []}'
      WHERE cluster_id = (SELECT id FROM clusters WHERE name = 'old')`);
    await client.end();
    expect((await server.call('GET', '/clusters/old')).unknownKinds).toEqual([...supportingKinds, 'Pod']);
    expect(await server.call('GET', '/clusters/old/nodes/n1')).toMatchObject({ free: null });
  });
});

it('infers an admission plugin until a setting overrides it', async () => {
  const annotations = { 'scheduler.alpha.kubernetes.io/node-selector': 'pool=a' };
  await upload('site', lab.node('n1'), {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: 'shop', annotations },
  });
  const set = (admission) => server.request('PATCH', '/clusters/site', { admission });
  const selector = async () =>
    (await server.call('GET', '/clusters/site/admission')).plugins.find(
      ({ name }) => name === 'PodNodeSelector',
    );

  expect(await selector()).toMatchObject({ on: true, source: 'namespace' });
  await set({ PodNodeSelector: false });
  await server.graphql(
    'mutation { updateCluster(name: "site", input: { admission: { ExtendedResourceToleration: true } }) { name } }',
  );
  expect(await selector()).toMatchObject({ on: false, source: 'setting' });
  expect((await set({ PodNodeSelector: null })).body.settings.admission).toEqual({
    ExtendedResourceToleration: true,
    PodTolerationRestriction: null,
    PodNodeSelector: null,
    OpenShiftProjectSelector: null,
  });
  expect(await selector()).toMatchObject({ on: true, source: 'namespace' });
  expect(await set({ NodeSelector: true })).toMatchObject({
    status: 400,
    text: expect.stringContaining('NodeSelector'),
  });
});
