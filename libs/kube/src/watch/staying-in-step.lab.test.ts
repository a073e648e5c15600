import * as lab from '@taintdeck/lab';
import { recordKinds, supportingKinds } from '@taintdeck/scheduling';
import { connect, grant, mirror, stopMirrors } from './mirror.test-kit';

const { eventually, refuse, startFront } = lab;
const nodesOnly = { kinds: ['Node'] };
let plane;
let proxy;
let front;

const direct = () => connect(plane.kubeconfigText);
const throughProxy = () => connect(plane.kubeconfigFor({ server: proxy.url }));
const throughFront = async (intercept) => {
  front = await startFront(plane, intercept);
  return connect(plane.kubeconfigFor({ server: front.url }));
};
const isWatch = (request) => request.url.includes('watch=1');
const taint = (name, value) =>
  plane.patch(`/api/v1/nodes/${name}`, { spec: { taints: [{ key: 'k', value, effect: 'NoSchedule' }] } });
const live = async (...args) => {
  const copy = mirror(...args);
  await copy.becomes('live');
  return copy;
};

beforeAll(async () => {
  plane = await lab.startControlPlane({ controllers: false });
  for (const name of ['a', 'b', 'c', 'd', 'e']) await plane.create(lab.node(name));
});
beforeEach(async () => {
  proxy = await lab.startFaultProxy(plane.port);
});
afterEach(async () => {
  await stopMirrors();
  await proxy.stop();
  front?.stop();
});
afterAll(() => plane.stop());

describe('a healthy cluster', () => {
  it('is checked, listed in pages, called live, and then followed', async () => {
    const builders = [
      lab.pod,
      lab.deployment,
      lab.statefulSet,
      lab.daemonSet,
      lab.job,
      lab.cronJob,
      lab.budget,
    ];
    for (const build of [...builders, lab.runtimeClass]) await plane.create(build('first'));
    const copy = await live(direct(), { pageSize: 2 });

    expect(copy.order[0]).toBe('reconnect');
    expect(copy.healths.map(({ status }) => status)).toEqual(['syncing', 'live']);
    expect(copy.lists).toHaveLength(recordKinds.length);
    expect(copy.lists.every(({ missedEvents }) => missedEvents)).toBe(true);
    expect(copy.names('Node')).toEqual(['a', 'b', 'c', 'd', 'e']);
    expect(recordKinds.filter((kind) => !copy.names(kind).includes('first'))).toEqual([
      'Node',
      'ReplicaSet',
      ...supportingKinds,
    ]);

    await plane.remove('/apis/apps/v1/namespaces/default/deployments/first');
    await eventually(() =>
      expect(copy.events).toMatchObject([{ type: 'delete', record: { kind: 'Deployment' } }]),
    );
    await eventually(() => copy.seen.contacts >= 2);
    expect(copy.restarts).toEqual([]);
  });

  it('reads compressed pages', async () => {
    const annotations = { padding: 'x'.repeat(200_000) };
    await plane.create(lab.pod('large', { annotations }));
    const copy = await live(direct(), { kinds: ['Pod'] });
    expect(copy.names('Pod')).toContain('large');
    expect(JSON.stringify(copy.records('Pod'))).not.toContain('xxxx');
  });

  it('keeps every change, in order, while safety re-polls overtake a slow listener', async () => {
    const slowly = { onEvent: () => new Promise((resolve) => setTimeout(resolve, 25)) };
    const copy = await live(direct(), { ...nodesOnly, repollSeconds: 0.05, pageSize: 2 }, slowly);
    const values = Array.from({ length: 80 }, (_, index) => `v${index}`);
    for (const value of values) await taint('a', value);
    await copy.matches(plane);
    await eventually(() => copy.lists.length >= 3);

    expect(copy.valuesOf('a')).toEqual(values);
    expect(copy.backwards).toEqual([]);
    expect(copy.lists.slice(1).some(({ missedEvents }) => missedEvents)).toBe(false);
  });

  it.each([
    ['fits one page', 500, false],
    ['is too large to compare', 2, false],
    ['is too large to compare, quickly', 3, true],
  ])('catches up on a kind that %s', async (_size, pageSize, quick) => {
    const slowly = { onEvent: () => new Promise((resolve) => setTimeout(resolve, 200)) };
    const copy = await live(direct(), { kinds: ['Node', 'Job'], pageSize }, slowly);
    const values = [1, 2, 3].map((round) => `p${pageSize}-${round}`);
    for (const value of values) await taint('b', value);
    // Moves the cluster's version past anything that the watch of nodes will see.
    await plane.create(lab.namespace(`after-${pageSize}`));

    await Promise.all([copy.watcher.catchUp({ quick }), copy.watcher.catchUp({ quick })]);
    expect(copy.valuesOf('b')).toEqual(values);
    expect(copy.lists).toHaveLength(2);
  });

  it('shows what the listener throws, and delivers the event again', async () => {
    let broken = true;
    const onEvent = () => (broken ? Promise.reject(new Error('disk full')) : undefined);
    const copy = await live(direct(), nodesOnly, { onEvent });
    await taint('c', 'kept');
    await eventually(() => expect(copy.health().error).toMatchObject({ params: { message: 'disk full' } }));

    broken = false;
    await copy.becomes('live');
    expect(copy.valuesOf('c')).toEqual(['kept']);
  });

  it('reads nothing until the owner accepts the cluster', async () => {
    let accepted = false;
    const onReconnect = () => (accepted ? undefined : Promise.reject(new Error('not yet')));
    const copy = mirror(direct(), nodesOnly, { onReconnect });
    await copy.becomes('unreachable');
    expect(copy.lists).toEqual([]);
    accepted = true;
    await copy.becomes('live');
  });

  it('closes every connection when it stops', async () => {
    const copy = await live(throughProxy());
    await copy.watcher.stop();
    await eventually(() => proxy.connections === 0);
    await expect(copy.watcher.catchUp()).rejects.toMatchObject({ reason: { code: 'kube_stopped' } });
  });
});

describe('a faulty network', () => {
  it('resumes after a reset without listing again, once the owner has been asked', async () => {
    const copy = await live(throughProxy(), nodesOnly);
    await taint('a', 'before');
    await copy.matches(plane);
    proxy.reset();
    await taint('a', 'after');
    await copy.matches(plane);
    expect(copy.order).toEqual(['reconnect', 'list', 'event', 'reconnect', 'event']);
  });

  it('is unreachable while connections are refused, and misses nothing', async () => {
    const copy = await live(throughProxy());
    await proxy.refuse();
    await copy.becomes('unreachable');
    await expect(copy.watcher.catchUp()).rejects.toMatchObject({
      reason: { code: 'kube_connection_refused' },
    });
    await taint('b', 'one');
    await taint('b', 'two');

    await proxy.heal();
    await copy.becomes('live');
    expect(copy.valuesOf('b')).toEqual(['one', 'two']);
  });

  it('notices that open connections have gone silent', async () => {
    const copy = await live(throughProxy(), { ...nodesOnly, stallSeconds: 6, probeSeconds: 600 });
    await taint('c', 'heard');
    await copy.matches(plane);
    proxy.stall('existing');
    await taint('c', 'unheard');
    await copy.matches(plane);
    expect(copy.restarts).toContain('kube_timeout');
    expect(copy.valuesOf('c')).toEqual(['heard', 'unheard']);
  });

  it('catches up quickly on what a dead watch has missed, without waiting for a watch to end', async () => {
    const watches = [];
    const connection = await throughFront((request, response) => {
      if (!isWatch(request)) return false;
      if (watches.push(request.url) === 1) return response.writeHead(200).flushHeaders() ?? true;
      request.url = request.url.replace(/timeoutSeconds=\d+/, 'timeoutSeconds=600');
      return false;
    });
    const copy = await live(connection, { ...nodesOnly, pageSize: 2, stallSeconds: 600 });
    await eventually(() => watches.length);
    await taint('c', 'missed');
    await plane.create(lab.namespace('after-missed'));
    expect(copy.valuesOf('c')).toEqual([]);

    await copy.watcher.catchUp({ quick: true });
    expect(copy.valuesOf('c')).toEqual(['missed']);
  });

  it('is unreachable during a total stall', async () => {
    const copy = await live(throughProxy(), { ...nodesOnly, stallSeconds: 6, probeSeconds: 0.2 });
    proxy.stall();
    await copy.becomes('unreachable');
    expect(copy.health().error.code).toBe('kube_timeout');
    await taint('d', 'stalled');
    await proxy.heal();
    await copy.becomes('live');
    expect(copy.valuesOf('d')).toEqual(['stalled']);
  });

  it('syncs over a slow link', async () => {
    proxy.slow(100);
    await (await live(throughProxy())).matches(plane);
  });

  it('waits as long as a 429 asks', async () => {
    const listedAt = [];
    const connection = await throughFront((request, response) => {
      if (!request.url.startsWith('/api/v1/nodes?limit') || listedAt.push(Date.now()) > 1) return false;
      return refuse(response, 429, 'Too many requests', { 'retry-after': '2' });
    });
    await live(connection, nodesOnly);
    expect(listedAt[1] - listedAt[0]).toBeGreaterThanOrEqual(1990);
  });

  it('starts a list again when its continue token has expired', async () => {
    let refusals = 1;
    const connection = await throughFront(
      (request, response) => request.url.includes('continue=') && refusals-- > 0 && refuse(response, 410),
    );
    const copy = await live(connection, { ...nodesOnly, pageSize: 2 });
    expect(copy.restarts).toEqual(['kube_expired']);
    expect(copy.names('Node')).toEqual(['a', 'b', 'c', 'd', 'e']);
  });

  it('repairs, at the next re-poll, what a watch silently left out', async () => {
    const connection = await throughFront((request, response) => {
      if (isWatch(request)) setTimeout(() => response.end(), 1000);
      return isWatch(request);
    });
    const copy = await live(connection, { ...nodesOnly, repollSeconds: 0.2 });
    await taint('e', 'dropped');
    await copy.matches(plane);
    expect(copy.events).toEqual([]);
  });
});

describe('a cluster that changes underneath', () => {
  it('is listed again after a restart has expired the watch', async () => {
    await plane.create(lab.node('doomed'));
    const copy = await live(throughProxy(), nodesOnly);
    await proxy.refuse();
    await plane.remove('/api/v1/nodes/doomed');
    await plane.restartApiServer();
    await proxy.heal();

    await copy.matches(plane);
    await copy.becomes('live');
    expect(copy.restarts).toContain('kube_expired');
    expect(copy.lists.map(({ missedEvents }) => missedEvents)).toEqual([true, true]);
  });

  it('is listed afresh when another cluster answers at its address', async () => {
    const rebuilt = await lab.startControlPlane({ controllers: false, sameCertificateAs: plane });
    try {
      await rebuilt.create(lab.node('newcomer'));
      const copy = await live(throughProxy(), nodesOnly);
      for (const target of [rebuilt, plane]) {
        proxy.retarget(target.port);
        await copy.matches(target);
      }
      expect(copy.order.join(' ')).toMatch(/^(reconnect )+list (reconnect )+list (reconnect )+list$/);
    } finally {
      await rebuilt.stop();
    }
  });

  it.each(['its watch expires', 'it is compared'])(
    'is identified first when it was replaced with no connection broken, and %s',
    async (occasion) => {
      const rebuilt = await lab.startControlPlane({ controllers: false, sameCertificateAs: plane });
      try {
        await rebuilt.create(lab.node('newcomer'));
        const behind = { url: plane.url, caData: plane.caData };
        let expired = false;
        front = await startFront(behind, (request, response) => {
          if (!isWatch(request)) expired = false;
          return expired && refuse(response, 410);
        });
        const options = { ...nodesOnly, stallSeconds: 4, probeSeconds: 600 };
        const copy = await live(connect(plane.kubeconfigFor({ server: front.url })), options);
        [behind.url, expired] = [rebuilt.url, occasion === 'its watch expires'];
        if (!expired) await copy.watcher.catchUp();
        await copy.matches(rebuilt);
        expect(copy.order).toEqual(['reconnect', 'list', 'reconnect', 'list']);
      } finally {
        await rebuilt.stop();
      }
    },
  );
});

describe('limited rights', () => {
  const may = (resource, ...verbs) => ({ apiGroups: [''], resources: [resource], verbs });

  it('names a forbidden kind, and loads it once it is granted', async () => {
    const token = await grant(plane, 'no-pods', [may('nodes', 'list', 'watch')]);
    const copy = await live(connect(plane.kubeconfigFor({ token })), {
      kinds: ['Node', 'Pod'],
      pollSeconds: 1,
    });
    expect(copy.health().unreadable).toMatchObject([{ kind: 'Pod', reason: { code: 'kube_forbidden' } }]);
    await copy.watcher.catchUp();

    const rules = [may('nodes', 'list', 'watch'), may('pods', 'list', 'watch')];
    await plane.patch('/apis/rbac.authorization.k8s.io/v1/clusterroles/no-pods', { rules });
    await eventually(() => expect(copy.health()).toMatchObject({ status: 'live', unreadable: [] }));
    expect(copy.lists.map(({ kind }) => kind)).toEqual(['Node', 'Pod']);
  });

  it('polls a kind that it may list but not watch, and names it once the list is revoked too', async () => {
    const token = await grant(plane, 'no-watch', [may('nodes', 'list'), may('pods', 'list', 'watch')]);
    const copy = await live(connect(plane.kubeconfigFor({ token })), {
      kinds: ['Node', 'Pod'],
      pollSeconds: 1,
    });
    await eventually(() => expect(copy.health().polling).toEqual(['Node']));
    await taint('a', 'polled');
    await copy.matches(plane);
    await taint('a', 'asked');
    await copy.watcher.catchUp();
    expect(copy.records('Node')[0].taints[0].value).toBe('asked');

    const rules = [may('pods', 'list', 'watch')];
    await plane.patch('/apis/rbac.authorization.k8s.io/v1/clusterroles/no-watch', { rules });
    await eventually(() => expect(copy.health().unreadable).toMatchObject([{ kind: 'Node' }]));
  });

  it.each([
    ['has no rights', lab.limitedToken, 'kube_forbidden'],
    ['is not accepted', 'expired-token', 'kube_unauthorized'],
  ])('never looks like an empty cluster when the token %s', async (_case, token, code) => {
    const copy = mirror(connect(plane.kubeconfigFor({ token })));
    await copy.becomes('unreachable');
    expect(copy.health().error.code).toBe(code);
    expect(copy.healths.map(({ status }) => status)).not.toContain('live');
    await expect(copy.watcher.catchUp()).rejects.toMatchObject({ reason: { code } });
  });
});
