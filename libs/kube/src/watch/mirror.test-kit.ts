import { eventually } from '@taintdeck/lab';
import { Transport } from '../connection/transport';
import { ClusterWatcher, inlineConnection, inlineCredentials, Interner } from '../index';
import { listAll } from '../listing/list';

export const connect = (kubeconfig) => inlineConnection(inlineCredentials(kubeconfig));

const running = new Set();

/** A watcher whose listener keeps what it is told, and notes any version that went backwards. */
export function mirror(connection, options = {}, hooks = {}) {
  const seen = { lists: [], events: [], healths: [], restarts: [], order: [], backwards: [], contacts: 0 };
  const state = new Map();
  const newest = new Map();
  const note = ({ uid, name, resourceVersion }) => {
    if (Number(resourceVersion) < newest.get(uid)) seen.backwards.push(name);
    newest.set(uid, Number(resourceVersion));
  };
  const watcher = new ClusterWatcher(
    connection,
    {
      async onList(kind, records, missedEvents) {
        await hooks.onList?.(kind);
        records.forEach(note);
        state.set(kind, new Map(records.map((record) => [record.uid, record])));
        seen.lists.push({ kind, missedEvents });
        seen.order.push('list');
      },
      async onEvent(kind, type, record) {
        await hooks.onEvent?.(record);
        note(record);
        if (type === 'put') state.get(kind).set(record.uid, record);
        else state.get(kind).delete(record.uid);
        seen.events.push({ type, record });
        seen.order.push('event');
      },
      onHealth: (health) => seen.healths.push(health),
      onContact: () => seen.contacts++,
      onRestart: (_kind, cause) => seen.restarts.push(cause),
      async onReconnect() {
        await hooks.onReconnect?.();
        seen.order.push('reconnect');
      },
    },
    options,
  );
  watcher.start();
  running.add(watcher);

  const records = (kind) => [...(state.get(kind)?.values() ?? [])];
  const health = () => seen.healths.at(-1);
  return {
    ...seen,
    seen,
    watcher,
    records,
    health,
    names: (kind) => records(kind).map(({ name }) => name),
    becomes: (status) => eventually(() => expect(health()).toMatchObject({ status })),
    /** The value of the node's first taint, in each event about it. */
    valuesOf: (name) =>
      seen.events.filter(({ record }) => record.name === name).map(({ record }) => record.taints[0]?.value),
    matches: (plane) =>
      eventually(async () => {
        const versions = (objects) => objects.map((each) => `${each.uid}@${each.resourceVersion}`).sort();
        const { items } = await plane.get('/api/v1/nodes');
        expect(versions(records('Node'))).toEqual(versions(items.map(({ metadata }) => metadata)));
      }),
  };
}

export async function stopMirrors() {
  await Promise.all([...running].map((watcher) => watcher.stop()));
  running.clear();
}

export async function grant(plane, name, rules) {
  const rbac = 'rbac.authorization.k8s.io';
  await plane.create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name } });
  await plane.create({ apiVersion: `${rbac}/v1`, kind: 'ClusterRole', metadata: { name }, rules });
  await plane.create({
    apiVersion: `${rbac}/v1`,
    kind: 'ClusterRoleBinding',
    metadata: { name },
    roleRef: { apiGroup: rbac, kind: 'ClusterRole', name },
    subjects: [{ kind: 'ServiceAccount', name, namespace: 'default' }],
  });
  const token = await plane.tokenFor('default', name);
  await eventually(
    async () => (await plane.request('GET', '/api/v1/nodes', undefined, { token })).status === 200,
  );
  return token;
}

export async function listsPods(connection) {
  const transport = new Transport(connection);
  return (await listAll(transport, 'Pod', new Interner(), {}).finally(() => transport.close())).records;
}
