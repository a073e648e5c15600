import * as lab from '@taintdeck/lab';
import { KubeReader, rbacRules } from '../index';
import { readRules } from '../rbac';
import { connect, grant, mirror, stopMirrors } from './mirror.test-kit';

const { eventually } = lab;
const quick = { discoverySeconds: 0.2, pollSeconds: 0.5 };
const definitions = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
let plane;
let front;

const live = async (...args) => {
  const copy = mirror(...args);
  await copy.becomes('live');
  return copy;
};
const throughFront = async (intercept) => {
  front = await lab.startFront(plane, intercept);
  return connect(plane.kubeconfigFor({ server: front.url }));
};
const unreadable = (copy) => copy.health().unreadable.map(({ kind }) => kind);

async function install(kind, group, version) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const versions = [{ name: version, served: true, storage: true, schema }];
  const send = async (path, body) => expect((await plane.request('POST', path, body)).status).toBe(201);
  await send(definitions, {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: 'Cluster', names: { kind, plural }, versions },
  });
  const object = { apiVersion: `${group}/${version}`, kind, metadata: { name: 'first' } };
  await eventually(() => send(`/apis/${group}/${version}/${plural}`, object));
}

beforeAll(async () => {
  plane = await lab.borrowControlPlane({ controllers: false });
});
afterEach(async () => {
  await stopMirrors();
  front?.stop();
});
afterAll(() => plane.stop());

describe('a custom resource', () => {
  it('is empty until it is installed, and again once it is removed', async () => {
    const copy = await live(connect(plane.kubeconfigText), quick);
    await install('NodePool', 'karpenter.sh', 'v1');
    await eventually(() => expect(copy.names('NodePool')).toEqual(['first']));
    await plane.remove(`${definitions}/nodepools.karpenter.sh`);
    await eventually(() => expect(copy.lists.filter(({ kind }) => kind === 'NodePool')).toHaveLength(3));

    expect(copy.names('NodePool')).toEqual([]);
    expect(copy.healths.map(({ status, unreadable }) => [status, unreadable])).toEqual([
      ['syncing', []],
      ['live', []],
    ]);
  });

  it('is read at the version that is served, also where discovery is forbidden', async () => {
    await install('ResourceFlavor', 'kueue.x-k8s.io', 'v1beta1');
    const closed = await throughFront(
      (request, response) => request.url === '/apis' && lab.refuse(response, 403),
    );
    for (const connection of [connect(plane.kubeconfigText), closed]) {
      const copy = await live(connection, quick);
      await eventually(() => expect(copy.names('ResourceFlavor')).toEqual(['first']));
      expect(unreadable(copy)).toEqual([]);
    }
  });

  it('is missed by an account without the right only where it is served', async () => {
    const connection = connect(plane.kubeconfigFor({ token: await grant(plane, 'main-only', readRules) }));
    const copy = await live(connection, quick);
    await copy.watcher.catchUp();
    expect(unreadable(copy)).toEqual(expect.arrayContaining(['PersistentVolume', 'ResourceFlavor']));
    expect(unreadable(copy).filter((kind) => /Pool|Machine/.test(kind))).toEqual([]);
    expect(copy.restarts).toEqual([]);

    const reader = new KubeReader(connection);
    const checks = await reader.checkAccess().finally(() => reader.close());
    const missing = checks.filter(({ purpose, allowed }) => purpose === 'read' && !allowed);
    expect(missing.every(({ optional }) => optional)).toBe(true);
    expect([...new Set(missing.map(({ group }) => group))].sort()).toEqual([
      '',
      'kueue.x-k8s.io',
      'scheduling.k8s.io',
      'storage.k8s.io',
    ]);
  });
});

it("reads the autoscaler's status with the manifest's rights, and may read no other ConfigMap", async () => {
  const token = await grant(plane, 'whole', rbacRules('editing'));
  const copy = await live(connect(plane.kubeconfigFor({ token })));
  for (const name of ['other', 'cluster-autoscaler-status'])
    await plane.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'kube-system' } });
  await eventually(() => expect(copy.names('ConfigMap')).toEqual(['cluster-autoscaler-status']));

  expect(copy.health()).toMatchObject({ unreadable: [], polling: [] });
  for (const path of ['', '/other']) {
    const { status } = await plane.request(
      'GET',
      `/api/v1/namespaces/kube-system/configmaps${path}`,
      undefined,
      { token },
    );
    expect(status).toBe(403);
  }
});

describe('catching up', () => {
  it('asks for no supporting kind whose watch is healthy', async () => {
    const listed = [];
    const connection = await throughFront(
      ({ url }) => void (url.includes('limit=') && listed.push(url.split('?')[0])),
    );
    const copy = await live(connection, { kinds: ['Node', 'PersistentVolume', 'NodePool'] });
    listed.length = 0;
    await copy.watcher.catchUp();
    expect(listed).toEqual(['/api/v1/nodes']);
  });

  it('reads the supporting kinds too when a watch turns out to be behind', async () => {
    let silent = true;
    const connection = await throughFront(({ url }) => silent && url.includes('watch=1'));
    const copy = await live(connection, { kinds: ['Node', 'StorageClass'] });
    await plane.create(lab.node('late'));
    await plane.create(lab.storageClass('late'));
    silent = false;
    await copy.watcher.catchUp();
    expect([copy.names('Node'), copy.names('StorageClass')]).toEqual([['late'], ['late']]);
  });

  it('calls a supporting kind that hangs unreadable, and goes on without it', async () => {
    let hanging = true;
    const connection = await throughFront(({ url }) => hanging && url.includes('persistentvolumes'));
    const copy = mirror(connection, { kinds: ['Node', 'PersistentVolume'] });
    await copy.watcher.catchUp();
    expect(copy.health()).toMatchObject({
      status: 'live',
      unreadable: [{ kind: 'PersistentVolume', reason: { code: 'kube_kind_slow' } }],
    });
    hanging = false;
    front.reset();
    await eventually(() => expect(copy.health()).toMatchObject({ status: 'live', unreadable: [] }));
  });
});
