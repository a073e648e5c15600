import { Recorder } from '@taintdeck/history';
import { recordKinds } from '@taintdeck/scheduling';
import { controller, exists, node, ownedBy, pod } from '@taintdeck/kube/records.test-kit';
import { Mirror } from '../storage/mirror';
import { Observer } from './observer';

const { jest } = import.meta;

const live = { status: 'live', error: null, unreadable: [], polling: [] };
const without = (kind) => ({
  ...live,
  unreadable: [{ kind, reason: { code: 'kube_forbidden', params: {} } }],
});
const second = (count) => new Date(count * 1000).toISOString();

beforeEach(() => jest.useFakeTimers({ now: 0, doNotFake: ['setImmediate', 'nextTick'] }));
afterEach(() => jest.useRealTimers());

async function watching(...records) {
  const changes = [];
  const journal = { backlog: 0, append: (entry) => changes.push(...(entry.changes ?? [])) };
  const mirror = new Mirror();
  const recorder = new Recorder({
    clock: { now: () => new Date() },
    append: journal.append,
    poolOf: () => null,
    state: () => mirror.store.state(),
  });
  const start = async (cluster, present) => {
    const observer = new Observer(
      { name: 'eu', ...cluster },
      mirror,
      recorder,
      journal,
      { now: () => new Date() },
      () => undefined,
    );
    observer.onHealth({ ...live, status: 'syncing' });
    for (const kind of recordKinds)
      await observer.onList(
        kind,
        present.filter((record) => record.kind === kind),
        true,
      );
    observer.onHealth(live);
    observer.onContact(new Date());
    return observer;
  };
  const observer = await start({ baselineAt: null, health: { unknownKinds: recordKinds } }, records);
  changes.length = 0;
  const passTo = (end) => {
    while (Date.now() < end * 1000) {
      jest.advanceTimersByTime(1000);
      observer.onContact(new Date());
    }
  };
  const dates = () => changes.map(({ type, earliestAt }) => [type, earliestAt]);
  return { observer, journal, changes, dates, passTo, start };
}

it('holds the watch back while 20,000 entries wait for the database', async () => {
  const { observer, journal } = await watching(node('a'));
  const committed = Promise.resolve();
  journal.flushed = () => committed;
  journal.backlog = 20_000;
  expect(observer.onEvent('Node', 'put', node('a', ['a:NoSchedule']))).toBeUndefined();
  journal.backlog++;
  expect(observer.onEvent('Node', 'put', node('a', ['b:NoSchedule']))).toBe(committed);
});

describe('a kind that becomes unreadable', () => {
  const web = (...tolerations) => controller('Deployment', 'web', { tolerations }, { uid: 'web' });

  async function lostFrom65To300() {
    const cluster = await watching(web(), node('a', [], { uid: 'a' }));
    cluster.passTo(100);
    cluster.observer.onRestart('Deployment', 'kube_forbidden');
    cluster.passTo(110);
    cluster.observer.onHealth(without('Deployment'));
    cluster.passTo(300);
    return cluster;
  }

  it('leaves no gap if it has no history', async () => {
    const { observer, changes, passTo } = await watching(web());
    observer.onHealth(without('PersistentVolume'));
    passTo(100);
    expect(observer.unknownKinds()).toEqual(['PersistentVolume']);
    await observer.onList('PersistentVolume', [], true);
    observer.onHealth(live);
    passTo(110);
    expect(changes).toEqual([]);
  });

  it('leaves a gap, and dates the events that come before and just after its end', async () => {
    const { observer, changes, dates, passTo } = await lostFrom65To300();
    observer.onEvent('Node', 'put', node('a', ['k:NoSchedule'], { uid: 'a', resourceVersion: '9000' }));
    observer.onEvent('Deployment', 'put', web(exists('a')));
    observer.onHealth(live);
    observer.onEvent('Deployment', 'put', web(exists('b')));
    passTo(310);
    observer.onEvent('Deployment', 'put', web(exists('c')));
    expect(dates()).toEqual([
      ['taints', null],
      ['tolerations', second(65)],
      ['gap', second(65)],
      ['tolerations', second(65)],
      ['tolerations', null],
    ]);
    expect(changes[2].details.cause).toEqual({ code: 'gap_kind_unreadable', params: { kind: 'Deployment' } });
  });

  it('dates what a list shows, and what follows the list exactly', async () => {
    const { observer, dates } = await lostFrom65To300();
    await observer.onList('Deployment', [web(exists('a'))], true);
    observer.onHealth(live);
    observer.onEvent('Deployment', 'put', web(exists('b')));
    expect(dates()).toEqual([
      ['tolerations', second(65)],
      ['gap', second(65)],
      ['tolerations', null],
    ]);
  });

  it('keeps the start of its gap through a restart', async () => {
    const { observer, dates, start } = await lostFrom65To300();
    const health = { ...observer.health, unknownKinds: observer.unknownKinds() };
    const stored = { baselineAt: new Date(0), observedAt: new Date(), workloadsKnown: true, health };
    await start(stored, [web(exists('a')), node('a', [], { uid: 'a' })]);
    expect(dates()).toEqual([
      ['tolerations', second(65)],
      ['gap', second(65)],
      ['gap', second(300)],
    ]);
  });

  it('leaves no gap if it has no history', async () => {
    const { observer, changes } = await watching(web());
    observer.onHealth(without('Pod'));
    observer.onHealth(live);
    expect(changes).toEqual([]);
  });
});

describe('controllers with one owner', () => {
  const child = (name, key, fields = {}) =>
    controller(
      'Deployment',
      name,
      { tolerations: [exists(key)] },
      { ...ownedBy('ArgoCD', 'x'), uid: name, replicas: 1, ...fields },
    );

  it.each(['a', 'b'])('record an edit of %s under the owner', async (name) => {
    const { observer, changes } = await watching(child('a', 'a'), child('b', 'b'));
    observer.onEvent('Deployment', 'put', child(name, 'new'));
    expect(changes).toMatchObject([
      {
        type: 'tolerations',
        subjectKind: 'ArgoCD',
        name: 'x',
        before: [exists(name)],
        after: [exists('new')],
      },
    ]);
  });

  it('record nothing when another comes to stand for the owner', async () => {
    const { observer, changes } = await watching(child('a', 'a'), child('b', 'b'));
    observer.onEvent('Deployment', 'put', child('b', 'b', { replicas: 0 }));
    observer.onEvent('Deployment', 'put', child('c', 'c'));
    observer.onEvent('Deployment', 'delete', child('c', 'c'));
    observer.onEvent('Deployment', 'delete', child('a', 'a'));
    expect(changes).toEqual([]);
  });

  it("record a rollout's next ReplicaSet as an edit", async () => {
    const revision = (name) =>
      controller('ReplicaSet', name, { tolerations: [exists(name)] }, ownedBy('Rollout', 'x'));
    const { observer, changes } = await watching(revision('a'));
    observer.onEvent('ReplicaSet', 'put', revision('b'));
    expect(changes).toMatchObject([{ before: [exists('a')], after: [exists('b')] }]);
  });
});

describe('the pods of a node that gets a NoExecute taint', () => {
  const on = (name, ...tolerations) =>
    pod(name, { tolerations }, { ...ownedBy('Job', 'j'), nodeName: 'a', uid: name });
  const [leaves, stays, tolerant] = [on('leaves'), on('stays'), on('tolerant', exists('k'))];
  const taint = (observer) =>
    observer.onEvent('Node', 'put', node('a', ['k:NoExecute'], { uid: 'a', resourceVersion: '9000' }));
  const start = () => watching(node('a', [], { uid: 'a' }), leaves, stays, tolerant);

  it.each([
    ['gone', [stays]],
    ['terminating', [stays, { ...leaves, terminating: true, resourceVersion: '9001' }]],
    ['replaced under the same name', [stays, { ...leaves, uid: 'new', resourceVersion: '9001' }]],
  ])('count as evicted when the next list shows them %s', async (_, listed) => {
    const { observer, changes } = await start();
    taint(observer);
    await observer.onList('Pod', listed, true);
    observer.recordGathered(Date.now() + 1000);
    expect(changes.filter(({ type }) => type === 'evictions')).toMatchObject([
      { refersTo: changes[0].id, details: { pods: [{ uid: 'leaves' }] } },
    ]);
    expect(changes[0]).toMatchObject({ type: 'taints', details: null });
  });

  it('are marked as unseen while pods cannot be read, and a much later list blames nothing', async () => {
    const { observer, changes } = await start();
    observer.onHealth(without('Pod'));
    taint(observer);
    await observer.onList('Pod', [], true);
    observer.recordGathered(Date.now() + 1000);
    expect(changes).toMatchObject([{ type: 'taints', details: { podsUnseen: true } }]);
  });
});

describe('the pods that come to a node after its taint was lifted', () => {
  let version = 9000;
  const nodeWith = (...taints) => node('a', taints, { uid: 'a', resourceVersion: String(++version) });
  const bound = (name, job, tolerations = [], fields = {}) =>
    pod(
      name,
      { tolerations },
      { ...ownedBy('Job', job), nodeName: 'a', uid: name, scheduledAt: new Date().toISOString(), ...fields },
    );

  async function tainted(taints = ['k:NoSchedule'], ...pods) {
    const cluster = await watching(nodeWith(...taints), ...pods);
    const { observer, changes, passTo } = cluster;
    passTo(100);
    const records = () => {
      observer.recordGathered(Date.now() + 1000);
      return changes.filter(({ type }) => type === 'landings');
    };
    return {
      ...cluster,
      records,
      setTaints: (...next) => observer.onEvent('Node', 'put', nodeWith(...next)),
      bind: (...fields) => observer.onEvent('Pod', 'put', bound(...fields)),
      landed: () => records().flatMap(({ details }) => details.workloads?.map((each) => each.pod) ?? []),
    };
  }

  it('are recorded once for each workload that the taint had kept off', async () => {
    const { changes, setTaints, bind, records } = await tainted(
      ['k:NoSchedule', 'l:NoExecute'],
      bound('old', 'old'),
    );
    setTaints();
    records();
    bind('web-1', 'web', [exists('l')]);
    bind('web-2', 'web');
    bind('agent', 'agent', [exists('k'), exists('l')]);
    bind('static', 'static', [], { mirror: true });
    bind('elsewhere', 'elsewhere', [], { nodeName: 'b' });
    const workloads = [
      { kind: 'Job', name: 'web', pod: 'web-1', taints: [{ key: 'k', effect: 'NoSchedule' }] },
    ];
    expect(records()).toMatchObject([{ refersTo: changes[0].id, details: { workloads } }]);
  });

  it('count without an owner too', async () => {
    const { setTaints, bind, landed } = await tainted();
    setTaints();
    bind('lone', 'none', [], { owner: null });
    expect(landed()).toEqual(['lone']);
  });

  it('count when they are seen before the change, but not when they were there before the taint', async () => {
    const { setTaints, bind, landed, passTo } = await tainted([]);
    bind('earlier', 'earlier');
    passTo(101);
    setTaints('k:NoSchedule');
    passTo(105);
    bind('quick', 'quick');
    setTaints();
    expect(landed()).toEqual(['quick']);
  });

  it.each([
    ['k:NoSchedule', []],
    ['k:NoExecute', ['pinned']],
  ])('count after %s only if it stops a pod that names its node', async (taint, expected) => {
    const { setTaints, bind, landed } = await tainted([taint]);
    setTaints();
    bind('pinned', 'pinned', [], { scheduledAt: null });
    expect(landed()).toEqual(expected);
  });

  it.each(['k:PreferNoSchedule', 'node.kubernetes.io/not-ready:NoSchedule'])(
    'are not followed after %s',
    async (taint) => {
      const { changes, setTaints, bind, records } = await tainted([taint]);
      setTaints();
      bind('web', 'web');
      expect([changes[0].details, records()]).toEqual([null, []]);
    },
  );

  it('belong to the later change when the taint was put back and lifted again', async () => {
    const { changes, setTaints, bind, records, passTo } = await tainted();
    setTaints();
    setTaints('k:NoSchedule');
    passTo(110);
    setTaints();
    bind('web', 'web');
    const [first, back, again] = changes.filter(({ type }) => type === 'taints');
    expect(records()).toMatchObject([
      { refersTo: first.id, details: { endedAt: back.at } },
      { refersTo: again.id, details: { workloads: [{ pod: 'web' }] } },
    ]);
  });

  it('are followed for a day', async () => {
    const { setTaints, bind, landed } = await tainted();
    setTaints();
    jest.advanceTimersByTime(23 * 3_600_000);
    bind('in-time', 'in-time');
    jest.advanceTimersByTime(2 * 3_600_000);
    bind('late', 'late');
    expect(landed()).toEqual(['in-time']);
  });

  it('are found in a list that stands in for missed events, which is noted once', async () => {
    const { observer, setTaints, records, passTo } = await tainted();
    setTaints();
    records();
    passTo(110);
    for (let round = 0; round < 2; round++) {
      await observer.onList('Pod', [bound('web', 'web')], true);
      expect(records()).toMatchObject([{ details: { podsUnseen: true, workloads: [{ pod: 'web' }] } }]);
    }
  });
});
