import { supportingKinds } from '../model';
import fc from 'fast-check';
import {
  ClusterStore,
  defaultClusterSettings,
  placementOf,
  recordKinds,
  stateOf,
  stateOfWorkloads,
  subjectKey,
} from '../index';
import { controller, exists, node, ownedBy, pod, record } from '../records.test-kit';
import { bySubject } from '../subject';

const folded = (records) => {
  const state = stateOf(records);
  return state.workloads.map(
    (each) =>
      `${each.kind} ${each.name}: ${state
        .podsOf(each)
        .map(({ name }) => name)
        .join()}`,
  );
};
const deployment = controller('Deployment', 'web');
const replicaSet = controller('ReplicaSet', 'web-1', {}, ownedBy('Deployment', 'web'));
const replica = pod('web-1-a', {}, { ...ownedBy('ReplicaSet', 'web-1'), nodeName: 'n' });

function storeOf(records) {
  const store = new ClusterStore();
  for (const record of records) store.put(record);
  return store;
}

describe('pods fold', () => {
  it('into their top-most known owner, present or not', () => {
    expect(folded([replica, replicaSet, deployment])).toEqual(['Deployment web: web-1-a']);
    expect(folded([replica, replicaSet])).toEqual(['Deployment web: web-1-a']);
    expect(folded([replica, deployment])).toEqual(['Deployment web: ', 'ReplicaSet web-1: web-1-a']);
  });

  it('into themselves, or into the pod that owns them', () => {
    expect(
      folded([
        pod('driver'),
        pod('executor', {}, ownedBy('Pod', 'driver')),
        pod('etcd', {}, { mirror: true }),
      ]),
    ).toEqual(['Pod driver: driver,executor', 'Pod etcd: etcd']);
  });

  it('by UID only when both sides have one', () => {
    expect(folded([replica, { ...replicaSet, uid: 'other' }])).toEqual([
      'Deployment web: ',
      'ReplicaSet web-1: web-1-a',
    ]);
    expect(folded([replica, { ...replicaSet, uid: 'ReplicaSet/default/web-1' }])).toEqual([
      'Deployment web: web-1-a',
    ]);
    expect(folded([{ ...replica, ...ownedBy('ReplicaSet', 'web-1', '') }, replicaSet])).toEqual([
      'Deployment web: web-1-a',
    ]);
  });

  it('into one workload when their owners form a cycle', () => {
    expect(folded([replica, replicaSet, { ...deployment, ...ownedBy('ReplicaSet', 'web-1') }])).toEqual([
      'Deployment web: web-1-a',
    ]);
  });

  it('into an unwatched owner, described by its newest child that wants pods', () => {
    const child = (name, createdAt, replicas) =>
      controller(
        'ReplicaSet',
        name,
        { tolerations: [exists(name)] },
        { ...ownedBy('Rollout', 'shop'), createdAt, replicas },
      );
    expect(
      stateOf([child('a', '2024', 1), child('b', '2025', 1), child('c', '2026', 0)]).workloads,
    ).toMatchObject([
      {
        kind: 'Rollout',
        uid: 'Rollout-shop',
        idle: false,
        controller: { name: 'b' },
        spec: { tolerations: [{ key: 'b' }] },
      },
    ]);
  });

  it("into an operator's resource, which says how many templates it leaves out", () => {
    const children = ['a', 'b', 'c'].map((name) =>
      controller('DaemonSet', name, {}, ownedBy('ClusterPolicy', 'gpu')),
    );
    expect(stateOf(children).workloads).toMatchObject([{ kind: 'ClusterPolicy', otherTemplates: 2 }]);
  });

  it('as history has stored them, where children of one age differ in a number', () => {
    const fields = { ...ownedBy('Kafka', 'bus'), createdAt: '2026' };
    const sets = ['bus-9', 'bus-10', 'bus-8'].map((name) => controller('StatefulSet', name, {}, fields));
    expect(stateOf(sets).workloads).toMatchObject([
      { controller: { name: 'bus-9' }, siblings: [{ name: 'bus-10' }, { name: 'bus-8' }] },
    ]);
    const pods = ['bus-9', 'bus-10'].map((name) => pod(name, { tolerations: [exists(name)] }, fields));
    expect(stateOf(pods).workloads).toMatchObject([{ spec: { tolerations: [{ key: 'bus-9' }] } }]);
  });
});

describe('the store', () => {
  it('keeps its lists through pod events that change no workload', () => {
    const store = storeOf([
      node('n'),
      deployment,
      replicaSet,
      replica,
      pod('bare'),
      pod('x', {}, ownedBy('Job', 'gone')),
    ]);
    const before = store.state();
    expect(store.put({ ...replica, resourceVersion: '2', ready: false })).toBe(replica);
    store.put(pod('bare', {}, { resourceVersion: '3', ready: false }));
    store.put(pod('y', {}, ownedBy('Job', 'gone')));
    expect(store.state().workloads).toBe(before.workloads);
    expect(store.state().nodes).toBe(before.nodes);
    expect([before.podCount, store.state().podCount]).toEqual([3, 4]);
    expect(store.state().podsOn('n')).toMatchObject([{ ready: false }]);
  });

  it('never changes a list that it has handed out', () => {
    const store = storeOf([node('b')]);
    const before = store.state();
    for (let index = 0; index < 300; index++) store.put(node(`a${index}`));
    store.remove('Node', null, 'b');
    expect([store.state().nodes.length, store.state().node('b')]).toEqual([300, undefined]);
    expect([before.nodes.length, before.node('b').name]).toEqual([1, 'b']);
  });

  it('reports changed workloads from the first call on, and nothing that came and went', () => {
    const store = storeOf([deployment]);
    expect(store.takeChangedWorkloads()).toEqual([]);
    store.put(controller('Deployment', 'web', { tolerations: [exists('a')] }));
    store.put(pod('brief'));
    store.state();
    store.remove('Pod', 'default', 'brief');
    expect(store.takeChangedWorkloads()).toMatchObject([
      { before: { spec: { tolerations: [] } }, after: { spec: { tolerations: [{ key: 'a' }] } } },
    ]);
    expect(store.takeChangedWorkloads()).toEqual([]);
  });

  it('keeps the pods of a large workload in order as they and their owners come and go', () => {
    const member = (index, owner, ready) => pod(`p-${index}`, {}, { ...ownedBy(...owner), ready });
    const owner = fc.constantFrom(
      ['ReplicaSet', 'web-1'],
      ['ReplicaSet', 'web-1'],
      ['Job', 'x'],
      ['Pod', 'p-3'],
    );
    const record = fc.oneof(
      { weight: 9, arbitrary: fc.tuple(fc.nat(70), owner, fc.boolean()).map((made) => member(...made)) },
      { weight: 1, arbitrary: fc.constant(replicaSet) },
    );
    const event = fc.record({ record, remove: fc.boolean(), look: fc.boolean() });
    const podLists = (state) => state.workloads.map((workload) => state.podsOf(workload));
    fc.assert(
      fc.property(fc.array(event, { maxLength: 40, size: 'max' }), (events) => {
        const members = Array.from({ length: 60 }, (_, index) =>
          member(index, ['ReplicaSet', 'web-1'], true),
        );
        const store = storeOf([deployment, replicaSet, ...members]);
        for (const { record, remove, look } of events) {
          if (remove) store.remove(record.kind, record.namespace, record.name);
          else store.put(record);
          if (!look) continue;
          const afresh = stateOf(recordKinds.flatMap((each) => [...store.records(each)]));
          expect(podLists(store.state())).toEqual(podLists(afresh));
        }
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  it('equals a store built afresh after any events, and its changes add up', () => {
    const name = fc.constantFrom('a', 'b', '__proto__');
    const kind = fc.constantFrom('Pod', 'Pod', 'ReplicaSet', 'Deployment');
    const uid = fc.constantFrom('1', '1', '2');
    const owner = fc.option(
      fc.record({ kind: fc.oneof(kind, fc.constant('Rollout')), name, uid: fc.oneof(uid, fc.constant('')) }),
    );
    const tolerations = fc.subarray([exists('a')]);
    const record = fc
      .tuple(kind, name, uid, owner, tolerations, fc.boolean(), fc.constantFrom(null, 'n'))
      .map(([kind, name, uid, owner, tolerations, idle, nodeName]) =>
        kind === 'Pod'
          ? pod(name, { tolerations }, { uid, owner, nodeName, phase: idle ? 'Succeeded' : 'Running' })
          : controller(kind, name, { tolerations }, { uid, owner, replicas: idle ? 0 : 1 }),
      );
    const event = fc.record({ record, action: fc.constantFrom('put', 'put', 'remove'), look: fc.boolean() });
    const view = (state) => ({
      workloads: state.workloads.map((workload) => [workload, state.podsOf(workload)]),
      pods: [state.podCount, state.podsOn('n')],
    });

    fc.assert(
      fc.property(fc.array(event, { maxLength: 30, size: 'max' }), (events) => {
        const store = new ClusterStore();
        const replayed = new Map();
        store.takeChangedWorkloads();
        for (const { record, action, look } of events) {
          if (action === 'put') store.put(record);
          else store.remove(record.kind, record.namespace, record.name);
          if (!look) continue;
          const state = store.state();
          expect(view(state)).toEqual(
            view(stateOf(recordKinds.flatMap((each) => [...store.records(each)]).reverse())),
          );
          for (const each of store.records('Pod'))
            expect(state.podsOf(state.workloadOf(each))).toContain(each);
          expect(state.workloads.flatMap((workload) => state.podsOf(workload))).toHaveLength(state.podCount);
          for (const { before, after } of store.takeChangedWorkloads()) {
            const key = subjectKey(before ?? after);
            expect(replayed.get(key)).toEqual(before);
            if (after) replayed.set(key, after);
            else replayed.delete(key);
          }
          expect(replayed).toEqual(new Map(state.workloads.map((each) => [subjectKey(each), each])));
        }
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe('a state that is held', () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const namespace = fc.constantFrom('default', 'other');
  const uid = fc.constantFrom('1', '1', '2');
  const owner = fc.option(fc.record({ kind: fc.constantFrom('Pod', 'ReplicaSet', 'Deployment'), name, uid }));
  const resourceVersion = fc.nat(3).map(String);
  const repelling = {
    constraints: { podAntiAffinity: [{ topologyKey: 'z', selector: {}, namespaces: ['x'] }] },
  };
  const owned = { namespace, uid, owner, resourceVersion };
  const anyRecord = fc.oneof(
    {
      weight: 4,
      arbitrary: fc
        .tuple(name, fc.constantFrom({}, repelling), fc.record({ ...owned, nodeName: fc.option(name) }))
        .map((made) => pod(...made)),
    },
    {
      weight: 2,
      arbitrary: fc
        .tuple(fc.constantFrom('ReplicaSet', 'Deployment'), name, fc.constant({}), fc.record(owned))
        .map((made) => controller(...made)),
    },
    { weight: 1, arbitrary: name.map((each) => node(each)) },
    {
      weight: 1,
      arbitrary: fc
        .tuple(name, fc.record({ namespace, resourceVersion }))
        .map((made) => record('PersistentVolumeClaim', ...made)),
    },
  );
  const event = fc.record({ record: anyRecord, remove: fc.nat(3).map((n) => n === 0), hold: fc.boolean() });
  const sorted = (records) => records.toSorted(bySubject);

  it('answers every look-up from the records of its own moment, whatever happens later', () => {
    fc.assert(
      fc.property(fc.array(event, { maxLength: 40, size: 'max' }), (events) => {
        const store = new ClusterStore();
        const present = new Map();
        const held = [];
        for (const { record, remove, hold } of events) {
          if (remove) {
            store.remove(record.kind, record.namespace ?? null, record.name);
            present.delete(subjectKey(record));
          } else {
            store.put(record);
            present.set(subjectKey(record), record);
          }
          if (hold) held.push([store.state(), [...present.values()]]);
        }
        for (const [state, records] of held) {
          const ofKind = (kind) => sorted(records.filter((each) => each.kind === kind));
          const [pods, claims, afresh] = [ofKind('Pod'), ofKind('PersistentVolumeClaim'), stateOf(records)];
          const names = ['a', 'b', 'c'];
          const owners = (of) => [
            pods.map((each) => [subjectKey(of.workloadOf(each)), of.controllerOf(each)]),
            of.workloads.map((each) => [subjectKey(each), of.podsOf(each)]),
          ];
          expect({
            nodes: state.nodes,
            on: names.map((each) => state.podsOn(each)),
            in: [...state.podsIn('default'), ...state.podsIn('other')],
            unbound: state.unboundPods(),
            repelling: state.podsRepellingWidely(),
            all: state.all('PersistentVolumeClaim'),
            found: names.flatMap((each) => state.find('PersistentVolumeClaim', 'other', each) ?? []),
            owners: owners(state),
          }).toEqual({
            nodes: ofKind('Node'),
            on: names.map((each) => pods.filter(({ nodeName }) => nodeName === each)),
            in: pods,
            unbound: pods.filter(({ nodeName }) => nodeName === null),
            repelling: pods.filter(({ spec }) => spec.constraints?.podAntiAffinity),
            all: claims,
            found: claims.filter((each) => each.namespace === 'other'),
            owners: owners(afresh),
          });
        }
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  it('shares with later states the lists, and the placement, that no change has touched', () => {
    const store = storeOf([node('m'), node('n'), deployment, replicaSet, replica]);
    const shared = (state) => [
      state.podsOn('n'),
      state.podsIn('default'),
      state.podsOf(deployment),
      placementOf(state).eligibleNodes(state.workload(deployment)),
    ];
    const before = shared(store.state());
    store.put(pod('far', {}, { namespace: 'other', nodeName: 'm' }));
    store.put({ ...replicaSet, resourceVersion: '2' });
    shared(store.state()).forEach((list, at) => expect(list).toBe(before[at]));
  });
});

describe('a past state', () => {
  it('has workloads, and says that its pods are unknown', () => {
    const { workloads } = stateOf([deployment, controller('Job', 'a')]);
    const past = stateOfWorkloads({
      nodes: [node('n')],
      workloads: workloads.toReversed(),
      runtimeClasses: [],
      settings: defaultClusterSettings,
    });
    expect(past.workloads).toEqual(workloads);
    expect(past.workload(deployment)).toBe(workloads[1]);
    expect(past.unreadable).toEqual(['PodDisruptionBudget', ...supportingKinds, 'Pod']);
  });
});
